package audit

// Mask hides the passwords in configuration text as the log does, for lines that are shown without being asked for.
func Mask(text string) string { return maskCredentials(text) }
