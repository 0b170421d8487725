package repo

// SettingsPart holds the technical settings of a table, which are no source.
const SettingsPart = "settings"

// Attributes are what a save of an object's own document changes.
type Attributes struct{ Description, Processing string }

// WithAttributesOf returns the object with the attributes that a version of it has.
func (o *Object) WithAttributesOf(version string) *Object {
	if o.DraftAttributes == nil || version == Active {
		return o
	}
	shown := *o
	shown.Description, shown.Processing, shown.DraftAttributes = o.DraftAttributes.Description, o.DraftAttributes.Processing, nil
	return &shown
}

// SettingsLock stands for a table's settings in the lock table.
func (o *Object) SettingsLock() *Object {
	settings := *o
	settings.lockedPart = SettingsPart
	return &settings
}

// SetAttributes gives an object active attributes, as another editor would.
func (s *Repository) SetAttributes(objectType, name string, a Attributes) error {
	return s.Adjust(objectType, name, func(o *Object) { o.Description, o.Processing = a.Description, a.Processing })
}
