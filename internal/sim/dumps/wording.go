package dumps

import "fmt"

// The prose of a dump.
const (
	dumpHappened = "Error in the ABAP application program.\n\n" +
		"The current ABAP program %q had to be terminated because it found a\nstatement that could not be executed."
	dumpAdvice   = "Note down which actions and input led to the error."
	dumpUncaught = "An exception has occurred in class %q. This exception was not caught\n" +
		"in procedure %q \"(%s)\" or propagated by a RAISING clause."
	dumpTerminated = "The termination occurred in ABAP program or include %q, in %q. The\nmain program was %q.\n\n" +
		"In the source code, the termination point is in line %d of include %q."
	dumpEnvironment = "SAP Release..... %d\nApplication server... %s"
	dumpUser        = "Client.............. %s\nUser................ %s\nProgram............. %s"
)

// say puts a text into the dump's language.
func (d *writtenDump) say(english string) string {
	if german, ok := germanDump[english]; ok && d.Language == "DE" {
		return german
	}
	return english
}

func (d *writtenDump) sayf(format string, values ...any) string {
	return fmt.Sprintf(d.say(format), values...)
}

var germanDump = map[string]string{
	dumpHappened: "Fehler im ABAP-Anwendungsprogramm.\n\n" +
		"Das laufende ABAP-Programm %q mußte abgebrochen werden, da es auf\n" +
		"eine Anweisung gestoßen ist, die leider nicht ausgeführt werden kann.",
	dumpAdvice: "Notieren Sie bitte, welche Aktionen und Eingaben zu dem Fehler geführt\nhaben.",
	dumpUncaught: "Es ist eine Ausnahme der Klasse %q aufgetreten. Sie wurde\n" +
		"in der Prozedur %q \"(%s)\" weder abgefangen noch durch eine RAISING-Klausel propagiert.",
	dumpTerminated: "Der Abbruch trat im ABAP-Programm bzw. Include %q\nauf, und zwar in %q. Das Hauptprogramm war %q.\n\n" +
		"Im Quelltext befindet sich die Abbruchstelle in Zeile %d\ndes Includes %q.",
	dumpEnvironment: "SAP-Release..... %d\nAnwendungsserver..... %s",
	dumpUser:        "Mandant............. %s\nBenutzer............ %s\nProgramm............ %s",

	"ABAP Developer View":             "Sicht des ABAP-Entwicklers",
	"ABAP programming error":          "ABAP Programmierfehler",
	"ABAP runtime error":              "Laufzeitfehler",
	"ABAP: Program":                   "ABAP Programm",
	"Active Calls/Events":             "Aktive Aufrufe/Ereignisse",
	"Application Component":           "Anwendungskomponente",
	"Category":                        "Kategorie",
	"Chain of Exception Objects":      "Kette der Ausnahmeobjekte",
	"Client":                          "Mandant",
	"Code":                            "Quelltext",
	"Contents of system fields":       "Inhalte der Systemfelder",
	"Contents":                        "Inhalte",
	"Date and Time":                   "Datum und Zeit",
	"Date/Time":                       "Datum/Uhrzeit",
	"Error analysis":                  "Fehleranalyse",
	"Event":                           "Ereignis",
	"Except.":                         "Ausnahme",
	"Exception":                       "Ausnahme",
	"Header Information":              "Kopfinformationen",
	"Information on where terminated": "Informationen zur Abbruchstelle",
	"Line":                            "Zeile",
	"No.":                             "Nr.",
	"Not assigned":                    "Nicht zugeordnet",
	"Program":                         "Programm",
	"Runtime Error":                   "Laufzeitfehler",
	"Runtime Errors":                  "Laufzeitfehler",
	"Selected Variables":              "Ausgewählte Variablen",
	"Short Text":                      "Kurztext",
	"Source Code Extract":             "Quelltextauszug",
	"System Environment":              "Systemumgebung",
	"System environment":              "Systemumgebung",
	"Terminated ABAP program":         "Beendetes ABAP-Programm",
	"Ty.":                             "Art",
	"User View":                       "Anwendersicht",
	"User and Transaction":            "Anwender und Transaktion",
	"User":                            "Benutzer",
	"Val.":                            "Wert",
	"What can I do?":                  "Was können Sie tun?",
	"What happened?":                  "Was ist passiert?",
}
