package sim

import (
	"maps"
	"slices"
	"strconv"
)

var (
	messageNumber = matching(`[0-9A-Z]{3}`, unchanged) // SAP's own classes have a few with letters
	messageText   = textOf(73)
)

func (f Form) messages() map[string]Fields {
	byNumber := map[string]Fields{}
	for _, row := range f.Rows {
		byNumber[row["MSGNR"]] = row
	}
	return byNumber
}

// showMessages takes the texts from the language of the logon, which no other form does.
func showMessages(root *element, form Form, o *object, language string) {
	texts := form.messages()
	if language != o.originalLanguage() {
		texts = o.translations[language].messages()
	}
	for _, m := range form.Rows {
		root.add(el("mc:messages", "mc:msgno", m["MSGNR"]).optional("mc:msgtext", texts[m["MSGNR"]]["TEXT"]).set(
			"mc:selfexplainatory", strconv.FormatBool(m["NEEDS_LONG_TEXT"] == ""),
			"mc:documented", strconv.FormatBool(slices.Contains(o.extras.LongTexts, m["MSGNR"])), "adtcore:name", ""))
	}
}

// takeMessages merges a request into a class. Under the lock of the class alone,
// SAP rewrites a message only if its text has changed.
func (e sent) takeMessages(form *Form, o *object) {
	e.ordered("packageRef", "messages", "deletedmessages")
	e.expect(e.attribute("adtcore:language") != "", "adtcore:language") // SAP would store texts that no program finds
	messages := o.form(Active).messages()
	for _, m := range e.all("messages") {
		number, text := m.checked(messageNumber, m.attribute("mc:msgno")), m.checked(messageText, m.attribute("mc:msgtext"))
		if old := messages[number]; old == nil || old["TEXT"] != text {
			messages[number] = Fields{"MSGNR": number, "TEXT": text, "NEEDS_LONG_TEXT": abapBool(m.attribute("mc:selfexplainatory") != "true")}
		}
	}
	for _, m := range e.all("deletedmessages") {
		number := m.attribute("mc:msgno")
		delete(messages, number)
		o.extras.LongTexts = slices.DeleteFunc(slices.Clone(o.extras.LongTexts), func(documented string) bool { return documented == number })
	}
	for _, number := range slices.Sorted(maps.Keys(messages)) {
		form.Rows = append(form.Rows, messages[number])
	}
}
