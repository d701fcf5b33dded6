"""The report as a Word document, with real styles and tables so that it can be edited."""

import io
from copy import deepcopy
from datetime import UTC, datetime
from importlib.resources import files
from typing import Final

import docx
from docx.document import Document as WordDocument
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import qn
from docx.shared import Emu, Inches, Length, Mm, Pt
from docx.text.paragraph import Paragraph
from lxml.etree import SubElement

from regbayes_xl.reports.document import (
    COLOPHON,
    SMALL_NUMBER,
    Document,
    Figure,
    Table,
    Text,
    note_runs,
)
from regbayes_xl.reports.figures import WIDTH_INCHES, describe, png_files
from regbayes_xl.reports.typography import Run, runs

_STYLES: Final = {
    "title": "Title",
    "headline": "Headline",
    "heading": "Heading1",
    "subheading": "Heading2",
    "paragraph": "Normal",
    "warning": "Warning",
    "note": "Note",
    "reference": "Reference",
}
_FONT_SETTINGS: Final = {
    "bold": "bold",
    "italic": "italic",
    "below": "subscript",
    "above": "superscript",
}
_TABLE_POINTS: Final = 9
_SHORT_TABLE_ROWS: Final = 14


def render(document: Document) -> bytes:
    word = docx.Document()
    _set_up(word, document.title)
    pictures = iter(png_files(each.chart for each in document.figures))
    for block in document.for_pages():
        if isinstance(block, Text):
            _add_runs(_styled(word.add_paragraph(), _STYLES[block.style]), block.runs)
        elif isinstance(block, Table):
            _add_table(word, block)
        else:
            _add_figure(word, block, next(pictures))
    file = io.BytesIO()
    word.save(file)
    return file.getvalue()


def _set_up(word: WordDocument, title: str) -> None:
    ours = parse_xml(files(__package__).joinpath("word_styles.xml").read_bytes())
    replaced = {style.get(qn("w:styleId")) for style in ours}
    styles = word.styles.element
    styles[:] = [old for old in styles if old.get(qn("w:styleId")) not in replaced] + list(ours)
    for setting in word.settings.element.iter("{*}compatSetting"):
        if setting.get(qn("w:name")) == "compatibilityMode":
            setting.set(qn("w:val"), "15")
    section = word.sections[0]
    section.page_width, section.page_height = Mm(210), Mm(297)
    section.left_margin = section.right_margin = Emu((Mm(210) - Inches(WIDTH_INCHES)) // 2)
    section.top_margin = section.bottom_margin = Mm(22)
    footer = section.footer.paragraphs[0]
    footer.paragraph_format.tab_stops.add_tab_stop(Inches(WIDTH_INCHES), WD_TAB_ALIGNMENT.RIGHT)
    footer.add_run(f"{COLOPHON}\t")
    page_number = SubElement(footer._p, qn("w:fldSimple"), {qn("w:instr"): "PAGE"})
    page_number.append(footer.add_run("1").element)
    about = word.core_properties
    about.title, about.author, about.comments = title[:255], "", COLOPHON
    about.created = about.modified = datetime.now(UTC)


def _styled(paragraph: Paragraph, style_id: str) -> Paragraph:
    """Given a style's name, python-docx would read through every style."""
    paragraph._p.style = style_id
    return paragraph


def _add_runs(paragraph: Paragraph, pieces: list[Run], size: Length | None = None) -> None:
    for text, style in pieces:
        for index, piece in enumerate(SMALL_NUMBER.split(text)):
            before, hyphen, after = piece.partition("-") if index % 2 else (piece, "", "")
            run = paragraph.add_run(before)
            if size:
                run.font.size = size
            if style != "plain":
                setattr(run.font, _FONT_SETTINGS[style], True)
            if hyphen:
                SubElement(run.element, qn("w:noBreakHyphen"))
                run.add_text(after)


def _add_figure(word: WordDocument, figure: Figure, png: bytes) -> None:
    _add_title(word, figure)
    run = _styled(word.add_paragraph(), "Figure").add_run()
    picture = run.add_picture(io.BytesIO(png), width=Inches(WIDTH_INCHES))
    picture._inline.docPr.set("descr", describe(figure.chart))
    picture._inline.attrib.update({"distL": "0", "distR": "0"})
    _add_note(word, figure)


def _add_title(word: WordDocument, block: Table | Figure) -> None:
    if block.label:
        _styled(word.add_paragraph(block.label), "Caption")
    if block.title:
        _add_runs(_styled(word.add_paragraph(), "CaptionTitle"), runs(block.title))


def _add_note(word: WordDocument, block: Table | Figure) -> None:
    style = "CaptionNote" if block.note else "TableEnd"
    _add_runs(_styled(word.add_paragraph(), style), note_runs(block.note))


def _add_table(word: WordDocument, table: Table) -> None:
    _add_title(word, table)
    added = word.add_table(0, len(table.widths), "Report Table")
    added.autofit = False
    for column, width in zip(added.columns, table.widths, strict=True):
        column.width = Inches(WIDTH_INCHES * width / sum(table.widths))
    models, size = [], Pt(_TABLE_POINTS * table.scale) if table.scale < 1 else None
    for style in ("TableHeading", "TableText"):
        row = added.add_row()
        for cell, numeric in zip(row.cells, table.numeric, strict=True):
            paragraph = _styled(cell.paragraphs[0], style)
            if numeric:
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
            paragraph.paragraph_format.keep_with_next = len(table.rows) <= _SHORT_TABLE_ROWS or None
            paragraph.add_run("x").font.size = size
        row._tr.get_or_add_trPr().append(OxmlElement("w:cantSplit"))
        models.append(row._tr)
        added._tbl.remove(row._tr)
    heading, body = models
    heading.get_or_add_trPr().append(OxmlElement("w:tblHeader"))
    for cell in heading.tc_lst:
        borders = SubElement(cell.get_or_add_tcPr(), qn("w:tcBorders"))
        SubElement(borders, qn("w:bottom"), {qn("w:val"): "single", qn("w:sz"): "4"})
    # python-docx looks through the whole table for each cell, so rows are copies of a model.
    for index in range(len(table.rows)):
        line = deepcopy(heading if table.header and not index else body)
        for text, pieces in zip(list(line.iter("{*}t")), table.runs(index), strict=True):
            text.text = "".join(piece.text for piece in pieces).replace("\n", " ")
            if any(piece.style != "plain" for piece in pieces):
                paragraph = Paragraph(text.getparent().getparent(), added)
                paragraph.clear()  # type: ignore[no-untyped-call]
                _add_runs(paragraph, pieces, size)
        added._tbl.append(line)
    _add_note(word, table)
