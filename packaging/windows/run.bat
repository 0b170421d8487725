@echo off
rem Starts the server: run.bat [port] [mode]
rem This file stays ASCII and quotes every path, so that any code page and folder name will do.
setlocal EnableExtensions DisableDelayedExpansion
set "here=%~dp0"

if "%~1"=="/?" goto usage
if not "%~3"=="" goto usage
if not "%~1"=="" set "SAP_MCP_PORT=%~1"
if not "%~2"=="" set "SAP_MCP_MODE=%~2"
if not exist "%here%sap-mcp.exe" goto incomplete
if defined SAP_MCP_SYSTEMS goto serve

rem CALL would mangle a full path that has a caret or a percent sign.
rem If no file can be created here, the server uses the one in the user's folder.
pushd "%here%"
if not exist systems.json call .\install.bat /nopause
popd
if exist "%here%systems.json" set "SAP_MCP_SYSTEMS=%here%systems.json"

:serve
rem The current folder stays the caller's, because it is the workspace of the file tools.
"%here%sap-mcp.exe" serve
set "status=%errorlevel%"
if not "%status%"=="0" pause
exit /b %status%

:incomplete
>&2 echo "%here%sap-mcp.exe" is missing. Extract the whole archive first.
pause
exit /b 1

:usage
>&2 echo Usage: run.bat [port] [mode]
>&2 echo The port is 8765 by default. The mode is everyday, which is the default, focused, expert or full.
exit /b 2
