package icf_test

import (
	"strings"
	"testing"

	"sap-mcp/internal/icf"
)

func TestReplyOfTooManyElementsIsRefused(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("works on megabytes")
	}
	err := icf.UnmarshalXML([]byte("<a>"+strings.Repeat("<b/>", 2<<20)+"</a>"), new(struct{}))
	if err == nil || !strings.Contains(err.Error(), "limit of 2097152") {
		t.Errorf("got %v", err)
	}
}
