' Takes a formula's arguments to Python. Each call on a UNO object costs about as much as a formula.
Option Explicit

Private Const SHEET_ROWS = 1048576
Private Const FEWEST_SHEET_COLUMNS = 1024
Private Const MOST_CELLS = $most_cells
Private Const ERROR_RESULTS = 4 ' FormulaResult.ERROR
Private Const VALUE_ERROR = 519
Private Const NULL_ERROR = 521
Private Const FORMATS_PER_LOCALE = 10000
Private Const BOOLEAN_FORMAT = 99

Sub RegbayesCalculate(formula As String, arguments As Variant, answer As Variant)
    Dim i As Long
    On Error GoTo Unreadable ' or the cell would show 0
    Dim sent(UBound(arguments)) As Variant
    For i = 0 To UBound(arguments)
        If IsUnoObject(arguments(i)) Then
            sent(i) = ReadReference(arguments(i).CellRange)
        Else
            sent(i) = arguments(i)
        End If
    Next
    RegbayesAsk "=" & formula, sent, answer
    If Not IsNull(answer) Then Exit Sub
    If formula = "BF_WHY" Then answer = regbayesFailure Else answer = CellError(NULL_ERROR)
    Exit Sub
Unreadable:
    answer = CellError(VALUE_ERROR)
End Sub

Sub RegbayesRead(cells As Object, sent As Variant)
    sent = ReadReference(cells)
End Sub

Private Function IsUnoObject(value As Variant) As Boolean
    IsUnoObject = IsObject(value) And Not IsArray(value)
End Function

Private Function ReadReference(cells As Object) As Variant
    Dim place As Object, used As Object, lastColumn As Long
    place = cells.getRangeAddress()
    lastColumn = place.EndColumn - place.StartColumn
    If lastColumn = 0 And place.EndRow = place.StartRow Then
        ReadReference = ReadCell(cells)
    ElseIf place.EndRow - place.StartRow + 1 < SHEET_ROWS Then
        ReadReference = ReadRange("range", cells)
    Else
        used = cells.getSpreadsheet().createCursor()
        used.gotoEndOfUsedArea False
        used = used.getRangeAddress()
        If place.StartColumn = 0 And lastColumn + 1 >= FEWEST_SHEET_COLUMNS Then
            If used.EndColumn < lastColumn Then lastColumn = used.EndColumn
        End If
        ReadReference = ReadRange("columns", _
            cells.getCellRangeByPosition(0, 0, lastColumn, used.EndRow))
    End If
End Function

Private Function ReadCell(cell As Object) As Variant
    Dim rows As Variant, value As Variant
    rows = cell.getDataArray()
    value = rows(0)(0)
    If IsEmpty(value) Then
        value = Array("error", cell.getCellByPosition(0, 0).getError())
    ElseIf VarType(value) = V_STRING Then
        If value = "" Then value = Empty
    ElseIf value = 0 Or value = 1 Then
        If IsBoolean(cell) Then value = (value = 1)
    End If
    ReadCell = value
End Function

' Gives the kind, the place, the rows, each error's column, row and code, and the Boolean blocks.
Private Function ReadRange(kind As String, cells As Object) As Variant
    Dim place As Object, size As Double, errors As Variant
    place = cells.getRangeAddress()
    size = CDbl(place.EndRow - place.StartRow + 1) * (place.EndColumn - place.StartColumn + 1)
    If size > MOST_CELLS Then
        ReadRange = Array("too large", size)
    Else
        errors = ErrorsIn(cells) ' first, since it calculates what the cells still await
        ReadRange = Array(kind, place, cells.getDataArray(), errors, BooleansIn(cells))
    End If
End Function

Private Function ErrorsIn(cells As Object) As Variant
    Dim found As Object, block As Variant, count As Long, cell As Object, place As Object
    found = cells.queryFormulaCells(ERROR_RESULTS)
    For Each block In found.getRangeAddresses()
        count = count + (block.EndRow - block.StartRow + 1) * (block.EndColumn - block.StartColumn + 1)
    Next
    ErrorsIn = Array()
    If count = 0 Then Exit Function
    Dim errors(count - 1) As Variant
    For Each cell In found.getCells()
        count = count - 1
        place = cell.getCellAddress()
        errors(count) = Array(place.Column, place.Row, cell.getError())
    Next
    ErrorsIn = errors
End Function

Private Function BooleansIn(cells As Object) As Variant
    Dim alike As Object, blocks As Variant
    blocks = Array()
    For Each alike In cells.getUniqueCellFormatRanges()
        If IsBoolean(alike) Then
            ReDim Preserve blocks(UBound(blocks) + 1)
            blocks(UBound(blocks)) = alike.getRangeAddresses()
        End If
    Next
    BooleansIn = blocks
End Function

Private Function IsBoolean(cells As Object) As Boolean
    IsBoolean = cells.getPropertyValue("NumberFormat") Mod FORMATS_PER_LOCALE = BOOLEAN_FORMAT
End Function

' Calc keeps an error as a NaN that carries its code, which Basic can make only from bytes.
Private Function CellError(code As Integer) As Double
    Dim pipe As Object, reader As Object
    pipe = CreateUnoService("com.sun.star.io.Pipe")
    pipe.writeBytes Array(&H7F, -8, 0, 0, 0, 0, code \ 256, code Mod 256)
    reader = CreateUnoService("com.sun.star.io.DataInputStream")
    reader.setInputStream pipe
    CellError = reader.readDouble()
End Function
