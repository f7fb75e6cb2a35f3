@"%~dp0..\python\python.exe" -I -m acrosome_app %*
