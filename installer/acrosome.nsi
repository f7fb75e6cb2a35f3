; build.py defines VERSION, STAGE, REMOVALS, SIZE_KB and OUTPUT.
Target amd64-unicode
!include LogicLib.nsh
!include MUI2.nsh
!include WinMessages.nsh

!define NAME "Acrosome QC"
!define REGISTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\AcrosomeQC"
!define START "-I -m acrosome_app"

Name "${NAME}"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\AcrosomeQC"
InstallDirRegKey HKCU "${REGISTRY}" InstallLocation
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor /SOLID lzma
SetCompressorDictSize 32
BrandingText "${NAME} ${VERSION}"

!define MUI_ICON "${STAGE}/icon.ico"
!define MUI_UNICON "${STAGE}/icon.ico"
!define MUI_WELCOMEPAGE_TEXT "This installs ${NAME} ${VERSION} for you alone. It needs no \
administrator rights and no internet.$\r$\n$\r$\nYour records and models are kept."
!define MUI_UNCONFIRMPAGE_TEXT_TOP "This removes the program. Your records and models are kept."
!define MUI_FINISHPAGE_RUN "$INSTDIR\python\pythonw.exe"
!define MUI_FINISHPAGE_RUN_PARAMETERS "${START}"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows refuses to open a library for writing while a program has it loaded.
!macro RequireClosed
    ${DoWhile} ${FileExists} "$INSTDIR\python\python311.dll"
        ClearErrors
        FileOpen $0 "$INSTDIR\python\python311.dll" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        MessageBox MB_RETRYCANCEL "Close ${NAME}, then try again." /SD IDCANCEL IDRETRY +2
        Abort "${NAME} is running. Nothing was changed."
    ${Loop}
!macroend

!macro UserPath verb
    nsExec::Exec '"$INSTDIR\python\python.exe" -I "$INSTDIR\bin\user_path.py" ${verb}'
    Pop $0
    SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
!macroend

Section
    !insertmacro RequireClosed
    ; A library's files from two versions must never lie side by side.
    ${If} ${FileExists} "$INSTDIR\uninstall.exe"
        DetailPrint "Removing the earlier version"
        ExecWait '"$INSTDIR\uninstall.exe" /S _?=$INSTDIR'
    ${EndIf}
    SetOutPath "$INSTDIR"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    File /r "${STAGE}/*"
    CreateShortcut "$SMPROGRAMS\${NAME}.lnk" "$INSTDIR\python\pythonw.exe" "${START}" \
        "$INSTDIR\icon.ico"
    !insertmacro UserPath add
    WriteRegStr HKCU "${REGISTRY}" DisplayName "${NAME}"
    WriteRegStr HKCU "${REGISTRY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${REGISTRY}" DisplayIcon "$INSTDIR\icon.ico"
    WriteRegStr HKCU "${REGISTRY}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${REGISTRY}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegDWORD HKCU "${REGISTRY}" EstimatedSize ${SIZE_KB}
    WriteRegDWORD HKCU "${REGISTRY}" NoModify 1
    WriteRegDWORD HKCU "${REGISTRY}" NoRepair 1
SectionEnd

; Only files that were installed are removed, so nothing that a user put there is lost.
Section Uninstall
    !insertmacro RequireClosed
    !insertmacro UserPath remove
    !include "${REMOVALS}"
    Delete "$INSTDIR\uninstall.exe"
    RMDir "$INSTDIR"
    Delete "$SMPROGRAMS\${NAME}.lnk"
    DeleteRegKey HKCU "${REGISTRY}"
SectionEnd
