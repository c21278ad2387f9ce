# Installs, upgrades or removes Tabhand for this user on Windows. Try --help.
#   powershell -ExecutionPolicy Bypass -File installers\install.ps1

if ($env:TABHAND_PYTHON) {
    $candidates = @($env:TABHAND_PYTHON)
} else {
    # The registry and the usual folders find Python when the PATH does not.
    $registered = 'HKCU:', 'HKLM:' | ForEach-Object {
        Get-ItemProperty "$_\Software\Python\PythonCore\*\InstallPath" -ErrorAction SilentlyContinue
    } | ForEach-Object { $_.ExecutablePath }
    $usual = "$env:LOCALAPPDATA\Programs\Python", $env:ProgramFiles | ForEach-Object {
        Get-Item "$_\Python3*\python.exe" -ErrorAction SilentlyContinue
    } | ForEach-Object { $_.FullName }
    $candidates = @('py', 'python', 'python3') + @($registered) + @($usual)
}

foreach ($python in $candidates) {
    if (-not $python -or -not (Get-Command $python -ErrorAction SilentlyContinue)) { continue }
    & $python -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>$null | Out-Null
    if ($LASTEXITCODE -eq 0) {
        & $python (Join-Path $PSScriptRoot 'bootstrap.py') @args
        exit $LASTEXITCODE
    }
}

[Console]::Error.WriteLine('Tabhand needs Python 3.11 or newer: install it, or set TABHAND_PYTHON to its program.')
exit 1
