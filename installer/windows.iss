; The Windows installer, for Inno Setup 6.3 or later. package.py defines the names in braces.

#define Window "{app}\workbench-window.exe"

[Setup]
AppId={#Name}
AppName={#Title}
AppVersion={#Version}
DefaultDirName={autopf}\{#Title}
DisableProgramGroupPage=yes
; Hospital computers seldom give their users an administrator's rights.
PrivilegesRequired=lowest
PrivilegesRequiredOverridesAllowed=dialog
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
ChangesAssociations=yes
Compression={#Packing}
SolidCompression=yes
UninstallDisplayIcon={#Window}
WizardStyle=modern

[InstallDelete]
; An older version's libraries must not mix with these.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "{#Program}\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\{#Title}"; Filename: "{#Window}"

[Registry]
Root: HKA; Subkey: "Software\Classes\Workbench.arff"; ValueType: string; ValueData: "{#arff}"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Workbench.arff\shell\open\command"; ValueType: string; ValueData: """{#Window}"" ""%1"""
Root: HKA; Subkey: "Software\Classes\.arff\OpenWithProgids"; ValueType: string; ValueName: "Workbench.arff"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\Workbench.wbproject"; ValueType: string; ValueData: "{#wbproject}"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Workbench.wbproject\shell\open\command"; ValueType: string; ValueData: """{#Window}"" ""%1"""
Root: HKA; Subkey: "Software\Classes\.wbproject\OpenWithProgids"; ValueType: string; ValueName: "Workbench.wbproject"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\Workbench.wbmodel"; ValueType: string; ValueData: "{#wbmodel}"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Workbench.wbmodel\shell\open\command"; ValueType: string; ValueData: """{#Window}"" ""%1"""
Root: HKA; Subkey: "Software\Classes\.wbmodel\OpenWithProgids"; ValueType: string; ValueName: "Workbench.wbmodel"; Flags: uninsdeletevalue

[Run]
Filename: "{#Window}"; Description: "Open {#Title}"; Flags: postinstall nowait skipifsilent
