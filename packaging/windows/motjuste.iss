; Inno Setup script. packaging/windows.sh sets Version and Stage.
[Setup]
AppName=Motjuste
AppVersion={#Version}
DefaultDirName={autopf}\Motjuste
DisableProgramGroupPage=yes
PrivilegesRequired=lowest
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
ChangesAssociations=yes
SetupIconFile=motjuste.ico
UninstallDisplayIcon={app}\motjuste.ico
OutputBaseFilename=motjuste-{#Version}-setup

[Files]
Source: "{#Stage}\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\Motjuste"; Filename: "{app}\motjuste.exe"; IconFilename: "{app}\motjuste.ico"

[Registry]
Root: HKA; Subkey: "Software\Classes\Motjuste.Text"; ValueType: string; ValueData: "Text"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Motjuste.Text\shell\open\command"; ValueType: string; ValueData: """{app}\motjuste.exe"" ""%1"""
Root: HKA; Subkey: "Software\Classes\.txt\OpenWithProgids"; ValueType: string; ValueName: "Motjuste.Text"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.md\OpenWithProgids"; ValueType: string; ValueName: "Motjuste.Text"; Flags: uninsdeletevalue
