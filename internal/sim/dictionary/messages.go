package dictionary

import (
	"maps"
	"slices"
	"strconv"

	"sap-mcp/internal/sim/repo"
	"sap-mcp/internal/sim/web"
)

var (
	messageNumber = matching(`[0-9A-Z]{3}`, unchanged) // SAP's own classes have a few with letters
	messageText   = textOf(73)
)

func messages(f repo.Document) map[string]repo.Fields {
	byNumber := map[string]repo.Fields{}
	for _, row := range f.Rows {
		byNumber[row["MSGNR"]] = row
	}
	return byNumber
}

// showMessages takes the texts from the language of the logon, which no other document does.
func showMessages(root *web.Element, document repo.Document, o *repo.Object, language string) {
	texts := messages(document)
	if language != o.OriginalLanguage() {
		texts = messages(o.Translations[language])
	}
	for _, m := range document.Rows {
		root.Add(web.El("mc:messages", "mc:msgno", m["MSGNR"]).Optional("mc:msgtext", texts[m["MSGNR"]]["TEXT"]).Set(
			"mc:selfexplainatory", strconv.FormatBool(m["NEEDS_LONG_TEXT"] == ""),
			"mc:documented", strconv.FormatBool(slices.Contains(o.Extras.LongTexts, m["MSGNR"])), "adtcore:name", ""))
	}
}

// takeMessages merges a request into a class. Under the lock of the class alone,
// SAP rewrites a message only if its text has changed.
func (e sent) takeMessages(document *repo.Document, o *repo.Object) {
	e.ordered("packageRef", "messages", "deletedmessages")
	e.expect(e.attribute("adtcore:language") != "", "adtcore:language") // SAP would store texts that no program finds
	messages := messages(o.Document(repo.Active))
	for _, m := range e.all("messages") {
		number, text := m.checked(messageNumber, m.attribute("mc:msgno")), m.checked(messageText, m.attribute("mc:msgtext"))
		if old := messages[number]; old == nil || old["TEXT"] != text {
			messages[number] = repo.Fields{"MSGNR": number, "TEXT": text,
				"NEEDS_LONG_TEXT": web.ABAPBool(m.attribute("mc:selfexplainatory") != "true")}
		}
	}
	for _, m := range e.all("deletedmessages") {
		number := m.attribute("mc:msgno")
		delete(messages, number)
		o.Extras.LongTexts = slices.DeleteFunc(slices.Clone(o.Extras.LongTexts), func(documented string) bool { return documented == number })
	}
	for _, number := range slices.Sorted(maps.Keys(messages)) {
		document.Rows = append(document.Rows, messages[number])
	}
}
