' The ribbon's buttons. Python decides what to do and what to say.
Option Explicit
Option Private Module

Private Const FOLDER_PICKER As Long = 4 ' msoFileDialogFolderPicker

Public Sub RegbayesClick(ByVal control As IRibbonControl)
    On Error GoTo Failed
    Select Case control.ID
        Case "regbayes_import": ImportData
        Case "regbayes_export": ExportReport ""
        Case "regbayes_sheets": ExportSheets
        Case "regbayes_figures": ExportFigures
        Case "regbayes_explain": ExplainError
        Case "regbayes_reconnect": Reconnect
        Case "regbayes_help": OpenDraft Python.Ask("draft_help", Array())
        Case Else
            If control.ID Like "regbayes_add*" Then
                ChangeBook CurrentBook(), "add_analysis", control.Tag
            Else
                OpenDraft Python.Ask("draft_template", Array(control.Tag))
            End If
    End Select
    Exit Sub
Failed:
    MsgBox Err.Description, vbExclamation, "regbayes"
End Sub

' Opens a file that Python wrote as a new workbook, which the user has yet to save.
Private Sub OpenDraft(ByVal path As String)
    Dim book As Workbook
    Set book = Application.Workbooks.Add(path)
    Python.Ask "discard_draft", Array(path)
    Bind book, True
End Sub

Private Sub ImportData()
    Dim book As Workbook, sources As Variant
    Set book = CurrentBook()
    sources = Application.GetOpenFilename(Title:="Import data", MultiSelect:=True)
    If IsArray(sources) Then ChangeBook book, "import_data", Join(sources, vbLf)
End Sub

Private Sub Reconnect()
    Dim book As Workbook
    Set book = CurrentBook()
    TakeSteps book, Converse("reconnect_data", Array(Survey(book), ""))
    Tell Python.Ask("binding_report", Bind(book, True))
End Sub

Private Sub ExportSheets()
    Dim chosen As Variant
    chosen = Converse("sheets_to_export", Array(Survey(CurrentBook()), ""))
    If Not IsEmpty(chosen) Then ExportReport chosen
End Sub

Private Sub ExportReport(ByVal chosen As String)
    Dim book As Workbook, suffix As String, offer As String, target As Variant, question As String
    Set book = CurrentBook()
    suffix = Python.Ask("copy_suffix", Array(book.FileFormat))
    offer = Python.Ask("report_name", Array(book.FullName))
    target = Application.GetSaveAsFilename(offer, ReportFilter(), 1, "Export report")
    If VarType(target) = vbBoolean Then Exit Sub
    target = Python.Ask("report_target", Array(target))
    question = Python.Ask("export_question", Array(target, book.FullName))
    If question <> "" Then
        If MsgBox(question, vbYesNo + vbQuestion + vbDefaultButton2, "regbayes") = vbNo Then Exit Sub
    End If
    Tell Python.Ask("export_draft", Array(CopyOnScreen(book, suffix), target, question <> "", chosen))
End Sub

Private Sub ExportFigures()
    Dim book As Workbook, picker As Object, suffix As String, draft As String
    Dim answer As Variant, failure As String
    Set book = CurrentBook()
    suffix = Python.Ask("copy_suffix", Array(book.FileFormat))
    Set picker = Application.FileDialog(FOLDER_PICKER)
    If picker.Show = 0 Then Exit Sub
    draft = CopyOnScreen(book, suffix)
    On Error Resume Next
    answer = Converse("export_figures", Array(draft, picker.SelectedItems(1), ""))
    failure = Err.Description
    On Error GoTo 0
    Python.Ask "discard_draft", Array(draft)
    If failure <> "" Then Err.Raise vbObjectError + 1, "regbayes", failure
    If Not IsEmpty(answer) Then Tell answer
End Sub

Private Function CopyOnScreen(ByVal book As Workbook, ByVal suffix As String) As String
    Dim draft As String
    draft = Python.Ask("draft_copy", Array(book.Name, suffix))
    book.SaveCopyAs draft
    CopyOnScreen = draft
End Function

Private Function ReportFilter() As String
    Dim kinds As Variant, i As Long, text As String
    kinds = Python.Ask("report_kinds", Array())
    For i = 1 To UBound(kinds, 1)
        text = text & "," & kinds(i, 1) & "," & kinds(i, 2)
    Next i
    ReportFilter = Mid(text, 2)
End Function

' Calculates the cell again while Python listens for the reason.
Private Sub ExplainError()
    Dim cell As Object, source As Range
    If Not TypeOf CurrentBook().ActiveSheet Is Worksheet Then Exit Sub
    Set cell = Application.ActiveCell
    If Spills(cell) Then
        Set source = cell.SpillParent
    ElseIf cell.HasArray Then
        Set source = cell.CurrentArray
    Else
        Set source = cell
    End If
    Python.Ask "listen", Array()
    source.Calculate
    Tell Python.Ask("explain", Array(source.Cells(1, 1).Formula, cell.Value2))
End Sub

Private Function CurrentBook() As Workbook
    Set CurrentBook = Application.ActiveWorkbook
    If CurrentBook Is Nothing Then
        Err.Raise vbObjectError + 1, "regbayes", "Open a workbook, and enable editing if Excel asks."
    End If
End Function

Private Sub Tell(ByVal message As String)
    MsgBox message, vbInformation, "regbayes"
End Sub
