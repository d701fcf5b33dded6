; The Windows installer. build.py gives it VERSION, FILES and OUTPUT.

Target amd64-unicode
Name "regbayes ${VERSION}"
OutFile "${OUTPUT}"
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor /SOLID lzma
InstallDir "$LOCALAPPDATA\Programs\regbayes"

!include LogicLib.nsh
!include MUI2.nsh

!define PYTHON "$INSTDIR\python\python.exe"
!define MENU "$SMPROGRAMS\regbayes"
!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\regbayes"

!define MUI_WELCOMEPAGE_TEXT "This adds Bayes factors to Excel and, if you have it, to \
LibreOffice Calc.$\r$\n$\r$\nIt installs for you alone, with a Python of its own, and needs no \
administrator.$\r$\n$\r$\nClose Excel and LibreOffice, then click Install."
!define MUI_FINISHPAGE_TEXT "Start Excel or Calc, and choose regbayes > New from \
template.$\r$\n$\r$\nThe templates are also in the Start menu, under regbayes."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows lets nobody write to a program that is running.
!macro WaitUntilUnused
  ${DoWhile} ${FileExists} "${PYTHON}"
    ClearErrors
    FileOpen $0 "${PYTHON}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION \
        "regbayes is in use. Close every Excel and LibreOffice window." /SD IDCANCEL IDCANCEL`
      Abort "regbayes is in use. Nothing was changed."
    ${EndIf}
  ${Loop}
!macroend

; Runs a command until it works or the user gives up, which leaves $0 other than 0.
!macro Regbayes COMMAND
  DetailPrint "regbayes ${COMMAND}"
  ${Do}
    nsExec::ExecToStack '"${PYTHON}" -I -m regbayes_xl ${COMMAND}'
    Pop $0
    Pop $1
    DetailPrint $1
    ${If} $0 == 0
    ${OrIf} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION $1 /SD IDCANCEL IDCANCEL`
      ${Break}
    ${EndIf}
  ${Loop}
!macroend

; Read-only, so that nobody keeps their work in a file that an upgrade replaces.
!macro AddTemplate NAME
  File "${FILES}/templates/${NAME}"
  SetFileAttributes "$OUTDIR\${NAME}" READONLY
!macroend

!macro RemoveTemplate NAME
  Delete "$INSTDIR\templates\${NAME}"
!macroend

Section
  !insertmacro WaitUntilUnused
  ; Only a folder that is known to be ours is emptied, whatever /D= named.
  ${If} ${FileExists} "$INSTDIR\regbayes.cmd"
    RMDir /r "$INSTDIR\python"
  ${ElseIf} ${FileExists} "$INSTDIR\python\*.*"
    Abort "$INSTDIR\python is not regbayes's. Choose another folder."
  ${EndIf}
  SetOutPath "$INSTDIR"
  File regbayes.cmd
  File /oname=LICENSE.txt ../LICENSE
  WriteUninstaller "$INSTDIR\uninstall.exe"
  WriteRegStr HKCU "${ENTRY}" DisplayName regbayes
  WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegDWORD HKCU "${ENTRY}" NoModify 1
  WriteRegDWORD HKCU "${ENTRY}" NoRepair 1
  File /r "${FILES}/python"
  SetOutPath "$INSTDIR\templates"
  !define EACH AddTemplate
  !include "${FILES}/templates.nsh"

  SetOutPath "$INSTDIR"
  CreateDirectory "${MENU}"
  CreateShortcut "${MENU}\regbayes templates.lnk" "$INSTDIR\templates"
  CreateShortcut "${MENU}\Check regbayes.lnk" "$SYSDIR\cmd.exe" "/k .\regbayes.cmd doctor"

  !insertmacro Regbayes "install excel"
  StrCpy $2 $0
  !insertmacro Regbayes "install libreoffice --if-present"
  ${If} "$0$2" != "00"
    Abort "A program could not be connected. Close it, and run this installer again."
  ${EndIf}
SectionEnd

Section Uninstall
  !insertmacro WaitUntilUnused
  ${If} ${FileExists} "${PYTHON}"
    !insertmacro Regbayes "uninstall libreoffice"
    !insertmacro Regbayes "uninstall excel"
  ${EndIf}
  Delete "$APPDATA\Microsoft\Excel\XLSTART\regbayes.xlam" ; even if our Python is broken
  ; As on installing, only a folder that is known to be ours.
  ${If} ${FileExists} "$INSTDIR\regbayes.cmd"
    RMDir /r "$INSTDIR\python"
  ${EndIf}
  ; One by one, to spare anything that the user has saved here.
  !define /redef EACH RemoveTemplate
  !include "${FILES}/templates.nsh"
  RMDir "$INSTDIR\templates"
  Delete "$INSTDIR\regbayes.cmd"
  Delete "$INSTDIR\LICENSE.txt"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "${MENU}\regbayes templates.lnk"
  Delete "${MENU}\Check regbayes.lnk"
  RMDir "${MENU}"
  DeleteRegKey HKCU "${ENTRY}"
SectionEnd
