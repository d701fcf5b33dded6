' The one Python process that serves every workbook.
' These are Subs, which no cell can call.
Option Explicit

Global Const REGBAYES_REFUSED = 1000
Private Const PAUSE_SECONDS = 10

Global regbayesWorker As Object
Global regbayesFailure As String
Global regbayesNextStart As Date

' Leaves the answer Null, and the cause in regbayesFailure, if Python cannot be reached.
Sub RegbayesAsk(request As String, arguments As Variant, answer As Variant)
    answer = Null
    If Not IsNull(regbayesWorker) Then Exchange request, arguments, answer
    If IsNull(regbayesWorker) Then
        ' Without the pause, a broken installation would be tried once for every cell.
        If Now() < regbayesNextStart Then Exit Sub
        StartWorker
        If Not IsNull(regbayesWorker) Then Exchange request, arguments, answer
        If IsNull(regbayesWorker) Then regbayesNextStart = Now() + PAUSE_SECONDS / 86400
    End If
End Sub

' Gives a command's grid, or raises its refusal.
Sub RegbayesCommand(command As String, arguments As Variant, answer As Variant)
    RegbayesAsk command, arguments, answer
    If IsArray(answer) Then Exit Sub
    If Not IsNull(answer) Then regbayesFailure = answer
    Error REGBAYES_REFUSED
End Sub

Sub RegbayesRefuse(reason As String)
    regbayesFailure = reason
    Error REGBAYES_REFUSED
End Sub

Private Sub Exchange(request As String, arguments As Variant, answer As Variant)
    On Error GoTo Gone
    answer = regbayesWorker.callFunction(request, arguments)
    Exit Sub
Gone:
    regbayesWorker = Nothing
    regbayesFailure = "Python stopped before it answered. " & $mend
End Sub

Private Sub StartWorker()
    Dim file As String, said As String, words As Variant, connection As Object, channel As Integer
    On Error GoTo Failed
    file = CreateUnoService("com.sun.star.util.PathSubstitution").substituteVariables( _
        "$$(user)/regbayes-worker", True)
    If FileExists(file) Then Kill file
    Shell $python, 0, $launcher & " """ & ConvertFromURL(file) & """", True
    channel = FreeFile()
    Open file For Input As #channel
    If Not EOF(channel) Then Line Input #channel, said
    Close #channel
    Kill file
    If Left(said, 6) <> "ready " Then GoTo Failed
    words = Split(said)
    said = ""
    connection = CreateUnoService("com.sun.star.connection.Connector").connect( _
        "socket,host=127.0.0.1,tcpNoDelay=1,port=" & words(1))
    regbayesWorker = CreateUnoService("com.sun.star.bridge.BridgeFactory").createBridge( _
        "", "urp", connection, Nothing).getInstance(words(2))
    Exit Sub
Failed:
    regbayesFailure = Trim("Python did not start. " & said) & " " & $mend
End Sub
