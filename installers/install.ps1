# Installs, upgrades or removes Tabhand for this user on Windows. Try --help.
#   powershell -ExecutionPolicy Bypass -File installers\install.ps1

$bootstrap = Join-Path $PSScriptRoot 'bootstrap.py'
$candidates = if ($env:TABHAND_PYTHON) { @($env:TABHAND_PYTHON) } else { @('py', 'python', 'python3') }
$pythons = @($candidates | Where-Object { Get-Command $_ -ErrorAction SilentlyContinue })

foreach ($python in $pythons) {
    & $python (Join-Path $PSScriptRoot 'suitable.py') 2>$null | Out-Null
    if ($LASTEXITCODE -eq 0) {
        & $python $bootstrap @args
        exit $LASTEXITCODE
    }
}

if ($env:TABHAND_PYTHON) {
    [Console]::Error.WriteLine('TABHAND_PYTHON does not name a Python that Tabhand can use; unset it, and one is fetched.')
    exit 1
}

[Console]::Error.WriteLine('No suitable Python is on the PATH, so uv supplies one.')
# It is needed only for this, so it goes in a temporary folder.
$tools = Join-Path ([IO.Path]::GetTempPath()) "tabhand-uv-$([Guid]::NewGuid())"
$env:UV_UNMANAGED_INSTALL = Join-Path $tools 'bin'
$env:PATH += [IO.Path]::PathSeparator + $env:UV_UNMANAGED_INSTALL
function Test-Uv { [bool](Get-Command uv -ErrorAction SilentlyContinue) }
try {
    foreach ($python in $pythons) {
        if (-not (Test-Uv)) { & $python -m pip install --quiet --only-binary :all: --target $tools uv 2>$null | Out-Null }
    }
    if (-not (Test-Uv)) {
        # In a shell of its own, because uv's installer ends the one that runs it if it fails.
        & (Get-Process -Id $PID).Path -NoProfile -ExecutionPolicy Bypass -Command 'irm https://astral.sh/uv/install.ps1 | iex' | Out-Null
    }
    if (-not (Test-Uv)) {
        [Console]::Error.WriteLine('uv could not be fetched: check the network, or install uv or Python 3.13 yourself.')
        exit 1
    }
    & uv run --no-project --managed-python --python 3.13 $bootstrap @args
    exit $LASTEXITCODE
} finally {
    Remove-Item -Recurse -Force $tools -ErrorAction SilentlyContinue
}
