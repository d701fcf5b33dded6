
Function $name(ParamArray arguments()) As Variant
    Dim answer As Variant
    EnableReschedule False
    RegbayesCalculate "$name", arguments, answer
    $name = answer
    EnableReschedule True
End Function
