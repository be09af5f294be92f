package store

import "golang.org/x/sys/windows"

func noRoomErrors() []error {
	return []error{windows.ERROR_DISK_FULL, windows.ERROR_HANDLE_DISK_FULL, windows.ERROR_DISK_QUOTA_EXCEEDED, windows.ERROR_FILE_TOO_LARGE}
}

// syncDir does nothing, since Windows refuses to sync a folder that is open for reading.
func syncDir(string) error { return nil }
