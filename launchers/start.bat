@"%~dp0geodesica.exe" serve || pause
