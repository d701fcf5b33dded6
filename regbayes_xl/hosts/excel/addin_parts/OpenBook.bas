' Takes sheets from a draft into the open workbook, by the steps that Python lists.
Option Explicit
Option Private Module

Private Const OWN_MARK As String = "regbayes_sheet"
Private Const DATA_NAME As String = "regbayes_data"
Private Const VARIABLES_NAME As String = "regbayes_variables"

' Each sheet, and what it reads if it is one of ours: see book_commands.py.
Public Function Survey(ByVal book As Workbook) As String
    Dim sheet As Worksheet, text As String
    For Each sheet In book.Worksheets
        text = text & sheet.Name
        If Not OwnName(sheet, OWN_MARK) Is Nothing Then
            text = text & "*" & TemplateOf(sheet)
            If Not OwnName(sheet, DATA_NAME) Is Nothing Then
                text = text & "*" & Split(Place(sheet, DATA_NAME), "*")(0) & "*" & Place(sheet, VARIABLES_NAME)
            End If
        End If
        text = text & "?"
    Next sheet
    Survey = text
End Function

Private Function TemplateOf(ByVal sheet As Worksheet) As String
    On Error Resume Next
    TemplateOf = OwnName(sheet, OWN_MARK).RefersToRange.Offset(0, 1).Value2
End Function

Private Function OwnName(ByVal sheet As Worksheet, ByVal wanted As String) As Name
    Dim item As Name
    For Each item In sheet.Names
        If Right(item.Name, Len(wanted) + 1) = "!" & wanted Then Set OwnName = item
    Next item
End Function

' The sheet and the address that a name stands for, both blank if its cells have been deleted.
Private Function Place(ByVal sheet As Worksheet, ByVal wanted As String) As String
    Dim cells As Range
    Place = "*"
    On Error GoTo Lost
    Set cells = OwnName(sheet, wanted).RefersToRange
    If cells.Worksheet.Parent Is sheet.Parent Then Place = cells.Worksheet.Name & "*" & cells.Address
Lost:
End Function

' Runs a command that takes the data in view, and then its steps.
Public Sub ChangeBook(ByVal book As Workbook, ByVal command As String, ByVal subject As String)
    Dim sheetList As String, inView As String, found As Variant, table As Variant, statements As Variant
    sheetList = Survey(book)
    inView = book.ActiveSheet.Name
    found = Python.Ask("data_in_view", Array(sheetList, inView))
    If found(1, 1) <> "" Then table = UsedCells(book.Worksheets(found(1, 1))).Value2
    If found(1, 2) <> "" Then statements = book.Worksheets(found(1, 2)).Range(found(1, 3)).Value2
    TakeSteps book, Converse(command, Array(subject, sheetList, inView, table, statements, Selected(), ""))
End Sub

Private Function UsedCells(ByVal sheet As Worksheet) As Range
    With sheet.UsedRange
        Set UsedCells = sheet.Range("A1").Resize(.Row + .Rows.Count - 1, .Column + .Columns.Count - 1)
    End With
End Function

' The cursor alone selects nothing.
Private Function Selected() As String
    Dim chosen As Object, block As Range
    Set chosen = Application.Selection
    If Not TypeOf chosen Is Range Then Exit Function
    If chosen.Areas.Count = 1 And chosen.Rows.Count = 1 And chosen.Columns.Count = 1 Then Exit Function
    For Each block In chosen.Areas
        Selected = Selected & " " & block.Column & ":" & (block.Column + block.Columns.Count - 1)
    Next block
End Function

' Runs a command again with each reply that it asks for: see choosing.py. Empty if the user cancels.
Public Function Converse(ByVal command As String, ByVal arguments As Variant) As Variant
    Dim answer As Variant, reply As String
    Do
        answer = Python.Ask(command, arguments)
        If Not IsArray(answer) Then Exit Do
        If answer(1, 1) <> "choose one" And answer(1, 1) <> "choose several" Then Exit Do
        reply = InputBox(Python.Ask("numbered_choices", Array(answer)), "regbayes")
        If reply = "" Then Exit Function
        arguments(UBound(arguments)) = arguments(UBound(arguments)) & Replace(reply, ";", " ") & ";"
    Loop
    Converse = answer
End Function

Public Sub TakeSteps(ByVal book As Workbook, ByVal steps As Variant)
    Dim draft As Workbook, failure As String, mode As Long, i As Long
    If Not IsArray(steps) Then Exit Sub
    If UBound(steps, 1) = 1 Then Exit Sub
    mode = Application.Calculation
    On Error GoTo Failed
    If book.ProtectStructure Then
        Err.Raise vbObjectError + 1, "regbayes", "This workbook takes no new sheet, since its structure is protected."
    End If
    Application.ScreenUpdating = False
    Application.Calculation = xlCalculationManual
    If steps(1, 2) <> "" Then
        Set draft = Application.Workbooks.Add(steps(1, 2))
        Bind draft, True
    End If
    For i = 2 To UBound(steps, 1)
        TakeStep book, draft, steps(i, 1), steps(i, 2), steps(i, 3), steps(i, 4), steps(i, 5)
    Next i
Restore:
    On Error Resume Next
    If Not draft Is Nothing Then draft.Close False
    Application.DisplayAlerts = True
    Application.Calculation = mode
    Application.ScreenUpdating = True
    On Error GoTo 0
    Python.Ask "discard_draft", Array(steps(1, 2))
    If failure <> "" Then Err.Raise vbObjectError + 1, "regbayes", failure
    For i = 2 To UBound(steps, 1)
        If steps(i, 1) = "tell" Then MsgBox steps(i, 2), vbInformation, "regbayes"
    Next i
    Exit Sub
Failed:
    failure = Err.Description
    Resume Restore
End Sub

Private Sub TakeStep(ByVal book As Workbook, ByVal draft As Workbook, ByVal verb As String, _
        ByVal subject As String, ByVal wanted As String, ByVal target As String, ByVal cells As String)
    Dim reference As String
    Select Case verb
        Case "insert"
            draft.Worksheets(subject).Copy After:=book.Sheets(book.Sheets.Count)
        Case "fill"
            ' Copied, since text written to a cell would be read as if it were typed.
            UsedCells(draft.Worksheets(subject)).Copy book.Worksheets(subject).Range("A1")
        Case "delete"
            Application.DisplayAlerts = False
            book.Worksheets(subject).Delete
        Case "tie"
            If cells = "" Then cells = "$$1:$$" & book.Worksheets(target).Rows.Count
            reference = "='" & Replace(target, "'", "''") & "'!" & cells
            OwnName(book.Worksheets(subject), wanted).RefersTo = reference
        Case "show"
            book.Activate
            book.Sheets(subject).Activate
    End Select
End Sub
