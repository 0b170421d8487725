package wire

import (
	"context"
	"fmt"
	"net/url"
	"path"
	"strings"

	"sap-mcp/internal/icf"
)

// Follow sends a request to a link from one of SAP's replies, unless the link leads out of the path below.
func Follow[T any](
	ctx context.Context, conn icf.Sender, link, below string, request icf.Request, parse func([]byte) (T, error),
) (result T, err error) {
	target, err := url.Parse(link)
	if err != nil || !strings.HasPrefix(path.Clean(target.Path), below) {
		return result, fmt.Errorf("SAP gave the link %q, which is not below %s", link, below)
	}
	request.Path, request.Query = target.EscapedPath(), target.Query()
	return Exchange(ctx, conn, request, parse)
}
