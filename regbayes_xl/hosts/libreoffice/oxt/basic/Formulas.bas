' The regbayes extension adds this module when LibreOffice starts, and removes it on closing.

' With VBA support, references arrive as objects. Without it, one error in a range would spoil
' the whole call, and a whole column would be copied cell by cell.
Option VBASupport 1
Option Explicit

' Basic would stop in each procedure to handle the window's events, which is a third of a formula's
' time. So each function switches that off, and on again for any user's macro that is running.
