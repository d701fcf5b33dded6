' Asks the user what a command needs to know: see choosing.py.
Option Explicit

Private Const DIALOG_WIDTH = 380

' The last argument gathers the replies. The answer is Null if the user cancels.
Sub RegbayesConverse(command As String, arguments As Variant, answer As Variant)
    Dim reply As String
    Do
        RegbayesCommand command, arguments, answer
        If UBound(answer, 1) = 0 Then Exit Sub
        If answer(0, 0) <> "choose one" And answer(0, 0) <> "choose several" Then Exit Sub
        reply = Chosen(answer)
        answer = Null
        arguments(UBound(arguments)) = arguments(UBound(arguments)) & reply & ";"
    Loop While reply <> ""
End Sub

Private Function Chosen(question As Variant) As String
    Dim model As Object, part As Object, dialog As Object, place As Variant, text As String, i As Long
    Dim labels(UBound(question, 1) - 1) As String
    For i = 1 To UBound(question, 1)
        labels(i - 1) = question(i, 1)
    Next
    model = CreateUnoService("com.sun.star.awt.UnoControlDialogModel")
    model.Title = "Choose"
    model.PositionX = 120
    model.PositionY = 90
    model.Width = DIALOG_WIDTH
    model.Height = 204

    part = AddPart(model, "ListBox", "list", 6, 36, DIALOG_WIDTH - 12, 142)
    part.MultiSelection = question(0, 0) = "choose several"
    part.StringItemList = labels
    part = AddPart(model, "FixedText", "prompt", 6, 6, DIALOG_WIDTH - 12, 28)
    part.MultiLine = True
    part.NoLabel = True
    part.Label = question(0, 1) & IIf(question(0, 0) = "choose several", " Hold Ctrl to choose several.", "")
    part = AddPart(model, "Button", "ok", DIALOG_WIDTH - 112, 184, 50, 14)
    part.PushButtonType = com.sun.star.awt.PushButtonType.OK
    part.DefaultButton = True
    part = AddPart(model, "Button", "cancel", DIALOG_WIDTH - 56, 184, 50, 14)
    part.PushButtonType = com.sun.star.awt.PushButtonType.CANCEL

    dialog = CreateUnoService("com.sun.star.awt.UnoControlDialog")
    dialog.setModel model
    dialog.createPeer CreateUnoService("com.sun.star.awt.Toolkit"), Null
    dialog.getControl("list").selectItemPos 0, True
    If dialog.execute() = 1 Then
        For Each place In dialog.getControl("list").getSelectedItemsPos()
            text = text & " " & (place + 1)
        Next
    End If
    dialog.dispose
    Chosen = text
End Function

Private Function AddPart(model As Object, kind As String, name As String, x, y, wide, high) As Object
    Dim part As Object
    part = model.createInstance("com.sun.star.awt.UnoControl" & kind & "Model")
    part.setPropertyValues Array("Height", "PositionX", "PositionY", "Width"), _
        Array(CLng(high), CLng(x), CLng(y), CLng(wide))
    model.insertByName name, part
    AddPart = model.getByName(name)
End Function
