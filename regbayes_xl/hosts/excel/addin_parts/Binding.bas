' Ties a workbook's formulas to this add-in, by entering them again as typing would.
Option Explicit
Option Private Module

Public OpenedBooks As New Collection

Private Const FORMULA_NAMES As String = $names

Private entered As Long
Private refused As String
Private suspended As Boolean
Private hadEvents As Boolean
Private calculationMode As Long

Public Sub RegbayesBindOpened()
    Dim book As Workbook
    ' Opening a file must never raise a dialog. The ribbon's Reconnect tells what went wrong.
    On Error Resume Next
    Do While OpenedBooks.Count > 0
        Set book = OpenedBooks(1)
        OpenedBooks.Remove 1
        If CallsFormulas(book) Then Bind book, False
    Loop
End Sub

' Gives the number of formulas entered, and where the first that Excel refused is.
Public Function Bind(ByVal book As Workbook, ByVal everything As Boolean) As Variant
    Dim wasSaved As Boolean, failure As String, sheet As Worksheet, linked As Boolean
    wasSaved = book.Saved
    entered = 0
    refused = ""
    suspended = False

    On Error GoTo Failed
    ' In a workbook that Excel has linked to the add-in, the plain names are bound already.
    linked = RepairLinks(book)
    BindNames book, everything Or Not linked
    For Each sheet In book.Worksheets
        BindSheet sheet, everything Or Not linked
    Next sheet
Restore:
    ' Events must come back on even if Excel refuses the calculation mode.
    On Error Resume Next
    If suspended Then
        Application.Calculation = calculationMode
        Application.EnableEvents = hadEvents
        book.Saved = wasSaved
    End If
    On Error GoTo 0
    If failure <> "" Then Err.Raise vbObjectError + 1, "regbayes", failure
    Bind = Array(entered, refused)
    Exit Function
Failed:
    failure = Err.Description
    Resume Restore
End Function

' Only before the first change, because switching the calculation mode cancels a pending copy.
Private Sub Suspend()
    If suspended Then Exit Sub
    hadEvents = Application.EnableEvents
    calculationMode = Application.Calculation
    suspended = True
    Application.EnableEvents = False
    Application.Calculation = xlCalculationManual
End Sub

' Late bound, since Excel 2016 and 2019 have no spills.
Public Function Spills(ByVal cell As Object) As Boolean
    On Error Resume Next
    Spills = cell.HasSpill
End Function

' A quick look, so that other workbooks never start Python.
Private Function CallsFormulas(ByVal book As Workbook) As Boolean
    Dim sheet As Worksheet, item As Name
    CallsFormulas = True
    For Each sheet In book.Worksheets
        If SheetCallsFormulas(sheet) Then Exit Function
    Next sheet
    For Each item In book.Names
        If NameCallsFormulas(item) Then Exit Function
    Next item
    CallsFormulas = False
End Function

Private Function SheetCallsFormulas(ByVal sheet As Worksheet) As Boolean
    Dim strip As Range
    For Each strip In sheet.UsedRange.Columns
        SheetCallsFormulas = StripCallsFormulas(strip)
        If SheetCallsFormulas Then Exit Function
    Next strip
End Function

' Not with Find, which would overwrite the settings in the user's Find dialog.
Private Function StripCallsFormulas(ByVal strip As Range) As Boolean
    Dim hasFormulas As Variant
    On Error GoTo Unreadable
    hasFormulas = strip.HasFormula
    If IsNull(hasFormulas) Then hasFormulas = True ' some of its cells do
    If hasFormulas Then StripCallsFormulas = HoldsCall(strip.Formula)
Unreadable:
End Function

Private Function NameCallsFormulas(ByVal item As Name) As Boolean
    On Error GoTo Unreadable
    NameCallsFormulas = HoldsCall(item.RefersTo)
Unreadable:
End Function

Private Function HoldsCall(ByVal texts As Variant) As Boolean
    Dim text As Variant, previous As String, pieces As Variant, i As Long
    If Not IsArray(texts) Then texts = Array(texts)
    For Each text In texts
        If text <> previous And Left(text, 1) = "=" Then ' the cells of an array formula repeat
            previous = text
            pieces = Split(UCase(text), "(")
            For i = 0 To UBound(pieces) - 1
                HoldsCall = EndsInFormulaName(pieces(i))
                If HoldsCall Then Exit Function
            Next i
        End If
    Next text
End Function

Private Function EndsInFormulaName(ByVal piece As String) As Boolean
    Dim start As Long
    For start = Len(piece) To 1 Step -1
        If Not Mid(piece, start, 1) Like "[A-Z0-9_]" Then Exit For
    Next start
    If start < Len(piece) Then
        EndsInFormulaName = InStr(FORMULA_NAMES, "|" & Mid(piece, start + 1) & "|") > 0
    End If
End Function

Private Function RepairLinks(ByVal book As Workbook) As Boolean
    Dim links As Variant, link As Variant
    links = book.LinkSources(xlExcelLinks)
    If IsEmpty(links) Then Exit Function
    On Error GoTo Stuck
    For Each link In links
        If LCase("\" & link) Like "*[\/]regbayes.xlam" Then
            If StrComp(link, ThisWorkbook.FullName, vbTextCompare) <> 0 Then
                Suspend
                book.ChangeLink link, ThisWorkbook.FullName, xlLinkTypeExcelLinks
            End If
            RepairLinks = True
        End If
    Next link
    Exit Function
Stuck:
    RepairLinks = False
End Function

Private Sub BindNames(ByVal book As Workbook, ByVal plainToo As Boolean)
    Dim item As Name
    For Each item In book.Names
        If NameCallsFormulas(item) Then
            If IsArray(Python.Ask("cells_to_bind", Array(item.RefersTo, plainToo))) Then
                Suspend
                item.RefersTo = Plain(item.RefersTo)
                entered = entered + 1
            End If
        End If
    Next item
End Sub

' A column at a time, since an analysis's sheet spans half a million cells.
Private Sub BindSheet(ByVal sheet As Worksheet, ByVal plainToo As Boolean)
    Dim strip As Range, places As Variant, cell As Range, i As Long, options As Variant
    For Each strip In sheet.UsedRange.Columns
        places = Empty
        If StripCallsFormulas(strip) Then places = Python.Ask("cells_to_bind", Array(strip.Formula, plainToo))
        If IsArray(places) Then
            Suspend
            If Not IsArray(options) Then options = LiftProtection(sheet)
            For i = 1 To UBound(places, 1)
                Set cell = sheet.Cells(strip.Row + places(i, 1) - 1, strip.Column)
                If cell.HasFormula Then BindCell cell
            Next i
        End If
    Next strip
    If Not IsArray(options) Then Exit Sub
    sheet.Protect , options(0), True, options(1), options(2), options(3), options(4), options(5), _
        options(6), options(7), options(8), options(9), options(10), options(11), options(12), _
        options(13)
End Sub

' Gives the options in the order of Protect's arguments, or nothing if the sheet stays as it was.
Private Function LiftProtection(ByVal sheet As Worksheet) As Variant
    Dim options As Variant
    If Not sheet.ProtectContents Then Exit Function
    With sheet.Protection
        options = Array(sheet.ProtectDrawingObjects, sheet.ProtectScenarios, sheet.ProtectionMode, _
            .AllowFormattingCells, .AllowFormattingColumns, .AllowFormattingRows, _
            .AllowInsertingColumns, .AllowInsertingRows, .AllowInsertingHyperlinks, _
            .AllowDeletingColumns, .AllowDeletingRows, .AllowSorting, .AllowFiltering, _
            .AllowUsingPivotTables)
    End With
    On Error GoTo HasPassword
    sheet.Unprotect "" ' with no argument, Excel would ask for the password
    LiftProtection = options
HasPassword:
End Function

' Excel refuses on a sheet with a password, and for an array formula of over 255 characters.
Private Sub BindCell(ByVal cell As Object)
    On Error GoTo Failed
    If cell.NumberFormat = "@" Then ' the Text format would turn the formula into text
        cell.NumberFormat = "General"
        BindCell cell
        cell.NumberFormat = "@"
        Exit Sub
    End If
    If cell.HasArray And Not Spills(cell) Then
        If cell.Address <> cell.CurrentArray.Cells(1, 1).Address Then Exit Sub
        cell.CurrentArray.FormulaArray = Plain(cell.FormulaArray)
    ElseIf HasFormula2(cell) Then
        cell.Formula2 = Plain(cell.Formula2)
    Else
        cell.Formula = Plain(cell.Formula)
    End If
    entered = entered + 1
    Exit Sub
Failed:
    If refused = "" Then refused = cell.Worksheet.Name & "!" & cell.Address(False, False)
End Sub

' Where Formula2 exists, writing to Formula would stop a formula from spilling.
Private Function HasFormula2(ByVal cell As Object) As Boolean
    On Error Resume Next
    HasFormula2 = Len(cell.Formula2) > 0
End Function

Private Function Plain(ByVal text As String) As String
    Plain = Python.Ask("plain_formula", Array(text))
End Function
