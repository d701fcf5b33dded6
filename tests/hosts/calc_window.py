"""Works the regbayes menu by keyboard, in a real Calc window."""

from contextlib import contextmanager

from regbayes_xl.hosts.menu import ITEMS
from regbayes_xl.studies import TEMPLATES
from tests.hosts.office import Office, Profile
from tests.hosts.screen import Screen, wait_for


def choose(screen, label, template=None):
    keys = ["Down"] * [item.label for item in ITEMS].index(label)
    if template:
        keys += ["Right", *["Down"] * list(TEMPLATES).index(template)]
    screen.press("alt+g", *keys, "Return")


def answer(screen, title, text):
    screen.wait_for(title)
    screen.press("ctrl+a")
    screen.type(str(text))
    screen.press("Return")


def message(screen, office):
    screen.wait_for("regbayes")
    text = office.ask("dialog_text")
    screen.press("Return")
    return text


class Calc:
    def __init__(self, screen, office, drafts):
        self.screen, self.office, self.drafts = screen, office, drafts

    def open(self, path):
        self.office.ask("show", path.as_uri())
        self.screen.wait_for(path.name)
        return self.office.on_screen()

    def until_done(self, condition):
        wait_for(lambda: condition() and not list(self.drafts.glob("regbayes-*")))

    def add(self, book, template, *columns):
        """Gives the new sheet's name."""
        count = len(book.sheets())
        if columns:
            book.select(*columns)
        choose(self.screen, "Add analysis", template)
        self.until_done(lambda: len(book.sheets()) > count and template in book.sheets()[-1])
        return book.sheets()[-1]

    def export(self, target):
        choose(self.screen, "Export report")
        answer(self.screen, "Export report", target)
        assert f"Exported to {target}." in message(self.screen, self.office)


@contextmanager
def calc_window(folder):
    profile, drafts = Profile(folder / "office").install(), folder / "drafts"
    drafts.mkdir()
    profile.environment["TMPDIR"] = str(drafts)
    with Screen() as screen, Office(profile, screen) as office:
        screen.wait_for("Untitled")
        yield Calc(screen, office, drafts)
        office.kill()
