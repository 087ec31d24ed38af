; Installs Carom for one user, so it needs no administrator. pack.cmake defines FOLDER, MADE and VERSION.

Target amd64-unicode
SetCompressor /SOLID lzma
RequestExecutionLevel user
ManifestDPIAware true

!include LogicLib.nsh
!include MUI2.nsh

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Carom"
!define RUN_KEY "Software\Microsoft\Windows\CurrentVersion\App Paths\carom.exe"

Name "Carom"
BrandingText "Carom ${VERSION}"
OutFile "${FOLDER}-setup.exe"
InstallDir "$LOCALAPPDATA\Programs\Carom"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" InstallLocation

!define MUI_ICON "${MADE}/carom.ico"
!define MUI_UNICON "${MADE}/carom.ico"
!define MUI_FINISHPAGE_RUN "$INSTDIR\carom.exe"
!define MUI_FINISHPAGE_TEXT "Carom is now in the Start menu.$\n$\nTo type its commands, open Carom command prompt there."
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A program that is running cannot be replaced or removed, and half of an installation is of no use.
!macro WAIT_UNTIL_CLOSED
    ${DoWhile} ${FileExists} "$INSTDIR\carom.exe"
        ClearErrors
        FileOpen $0 "$INSTDIR\carom.exe" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION \
            "Carom is running, or its folder is read-only. Close it, and try again." /SD IDCANCEL IDRETRY`
            Abort
        ${EndIf}
    ${Loop}
!macroend

Section
    !insertmacro WAIT_UNTIL_CLOSED
    ; An earlier version here may have files that this one lacks.
    ReadRegStr $0 HKCU "${UNINSTALL_KEY}" InstallLocation
    ${If} $0 == $INSTDIR
        ExecWait '"$INSTDIR\uninstall.exe" /S _?=$INSTDIR'
    ${EndIf}

    SetOutPath "$INSTDIR"
    File /r "${FOLDER}/*"
    WriteUninstaller "$INSTDIR\uninstall.exe"

    SetOutPath "$DOCUMENTS" ; where the shortcuts start
    CreateShortcut "$SMPROGRAMS\Carom.lnk" "$INSTDIR\carom.exe"
    CreateShortcut "$SMPROGRAMS\Carom command prompt.lnk" "$SYSDIR\cmd.exe" '/k set "PATH=$INSTDIR;%PATH%"'
    WriteRegStr HKCU "${RUN_KEY}" "" "$INSTDIR\carom.exe"

    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "Carom"
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\carom.exe"
    WriteRegStr HKCU "${UNINSTALL_KEY}" Publisher "The Carom project"
    WriteRegStr HKCU "${UNINSTALL_KEY}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegStr HKCU "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
    SectionGetSize 0 $0
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" EstimatedSize $0
SectionEnd

; The user's scenes and settings stay.
Section Uninstall
    !insertmacro WAIT_UNTIL_CLOSED
    !include "${MADE}/removals.nsh"
    Delete "$INSTDIR\uninstall.exe"
    RMDir "$INSTDIR"

    ; These belong to the copy that was installed last.
    ReadRegStr $0 HKCU "${UNINSTALL_KEY}" InstallLocation
    ${If} $0 == $INSTDIR
        Delete "$SMPROGRAMS\Carom.lnk"
        Delete "$SMPROGRAMS\Carom command prompt.lnk"
        DeleteRegKey HKCU "${RUN_KEY}"
        DeleteRegKey HKCU "${UNINSTALL_KEY}"
    ${EndIf}
SectionEnd
