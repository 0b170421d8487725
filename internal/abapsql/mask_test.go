package abapsql

import "testing"

func TestMaskKeepsNamesAndHidesValues(t *testing.T) {
	t.Parallel()
	for query, want := range map[string]string{
		"":                                    "",
		"SELECT\n* FROM /ns/t1 AS a":          "SELECT * FROM /ns/t1 AS a",
		"a~name1 IN ('O''Hara', `Müller`)":    "a~name1 IN (?, ?)",
		"pernr = 00004711 AND pay > -12.5":    "pernr = ? AND pay > -?.?",
		"name = \"Miller\"\r\nAND land = ''":  "name = ? AND land = ?",
		"name = 'Anna\nMiller' AND a = b":     "name = ?",
		"name = |Anna { Miller }|":            "name = ?",
		"name = 'O'Leary' AND city = 'Leeds'": "name = ?",
		"a = 'O'Leary' OR a = 'O'Neil'":       "a = ?",
		"a = 'O\\'Leary' OR b = 'x'":          "a = ?",
		"a = 'Tom' and Sons' OR b = 'Leeds'":  "a = ?",
		"a = O'Leary OR b = 'Leeds'":          "a = ?",
		"a = 'Anna AND b = 'Leeds'":           "a = ?",
		"a = ‘Tom and Sons’":                  "a = ?",
		"a = \"Tom\nand Sons\"":               "a = ?",
		"a = Anna Miller AND b IN ( x, y )":   "a = ? ? AND b IN ( ?, ? )",
		"a BETWEEN Anna AND Bert OR c = 1":    "a BETWEEN ? AND ? OR c = ?",
		"t JOIN u ON u~a = t~a WHERE b='1'":   "t JOIN u ON u~a = t~a WHERE b=?",
		"*SALES*":                             "*SALES*",
		"/ACME/CL_*":                          "/ACME/CL_*",
		"ZCL_*":                               "ZCL_*",
	} {
		if got := Mask(query); got != want {
			t.Errorf("Mask(%q) = %q, want %q", query, got, want)
		}
	}
}
