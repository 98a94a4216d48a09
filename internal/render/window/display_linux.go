package window

import "os"

// HasDisplay reports whether the environment names a display. Wayland desktops name their XWayland one.
func HasDisplay() bool { return os.Getenv("DISPLAY") != "" }
