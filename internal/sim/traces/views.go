package traces

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"sap-mcp/internal/sim/repo"
	"sap-mcp/internal/sim/web"
)

// kernelAccess is the first row of the database accesses. It is no table.
const kernelAccess = "<DB Access from Kernel>"

func (f *traceFile) view(name string) *web.Element {
	return web.El(name, "xmlns:trc", nsTrace, "xmlns:adtcore", web.NSCore).Add(web.Link(f.uri(), "parent"))
}

// hitList is ordered by net time. SAP resolves the source position of the
// first row only; the others carry a query for it, which is not simulated.
func hitList(c *web.Call, file *traceFile) (web.Reply, error) {
	order := make([]int, len(file.hits))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(file.hits[b].Net, file.hits[a].Net) })
	total, _ := file.runtime()
	timing := func(name string, d time.Duration) *web.Element {
		return web.El(name, "time", micros(d), "percentage", percentage(d, total, 4))
	}
	root, accesses := file.view("trc:hitlist"), file.accesses()
	for rank, i := range order {
		hit := file.hits[i]
		entry := web.El("trc:entry", "topDownIndex", strconv.Itoa(rank+1), "index", strconv.Itoa(i+1),
			"hitCount", strconv.Itoa(hit.Count), "recursionDepth", "0", "description", hit.Statement)
		procedural := timing("trc:proceduralNetTime", hit.Net)
		if row := slices.Index(accesses, &file.hits[i]); row >= 0 {
			entry.Set("dbAccessAnchor", accessIndex(row))
			procedural = web.El("trc:proceduralNetTime", "time", "-1", "percentage", "0.0")
		}
		root.Add(entry.Add(callingProgram(hit.at, rank == 0), web.El("trc:calledProgram", "adtcore:context", hit.calledProgram),
			timing("trc:grossTime", hit.Gross), timing("trc:traceEventNetTime", hit.Net), procedural))
	}
	return c.XML(root)
}

func callingProgram(at repo.CodePoint, resolved bool) *web.Element {
	offset := strconv.Itoa(64 + 13*at.Line) // made up, and no line number
	e := web.El("trc:callingProgram", "adtcore:context", at.Program, "byteCodeOffset", offset)
	if resolved && at.Object != nil {
		return e.Set("adtcore:uri", at.URI, "adtcore:type", at.Object.Kind.ADTType, "adtcore:name", at.Object.Name)
	}
	context := strings.NewReplacer("=", "%3d", "/", "%2f").Replace(at.Program)
	return e.Set("objectReferenceQuery", fmt.Sprintf("%s/objectReferences?context=%s&byteCodeOffset=%s", tracesURI, context, offset))
}

// accesses are the hits that name a table, if the parameters asked for them.
func (f *traceFile) accesses() []*measuredHit {
	var accesses []*measuredHit
	for i, hit := range f.hits {
		if hit.Table != "" && f.parameters.database {
			accesses = append(accesses, &f.hits[i])
		}
	}
	return accesses
}

// accessIndex counts from 1, and the kernel's row comes first.
func accessIndex(row int) string { return strconv.Itoa(row + 2) }

// dbAccesses has a row for each place that uses a table, unsorted. Its total is always 0.
func (s *Tracer) dbAccesses(c *web.Call, file *traceFile) (web.Reply, error) {
	if !file.parameters.aggregate && !s.Is750() {
		return web.Reply{}, web.InvalidData("Data is invalid and could not be converted")
	}
	total, _ := file.runtime()
	access := func(index, accessType string, hit ProfileHit) *web.Element {
		return web.El("trc:dbAccess", "index", index, "tableName", hit.Table, "statement", hit.Access, "type", accessType,
			"totalCount", strconv.Itoa(hit.Count), "bufferedCount", strconv.Itoa(hit.Buffered)).
			Add(web.El("trc:accessTime", "total", micros(hit.Net), "applicationServer", "0", "database", micros(hit.Net),
				"ratioOfTraceTotal", percentage(hit.Net, total, 1)))
	}
	root := file.view("trc:dbAccesses").Set("totalDbTime", "0")
	if file.parameters.database {
		root.Add(access("1", "", ProfileHit{Table: kernelAccess, Count: 1}))
	}
	tables, described := web.El("trc:tables"), map[string]bool{}
	for row, hit := range file.accesses() {
		root.Add(access(accessIndex(row), "OpenSQL", hit.ProfileHit).Add(callingProgram(hit.at, true)))
		if table := s.Objects.Get(repo.TableKind.Name, hit.Table); table != nil && !described[table.Name] {
			described[table.Name] = true
			tables.Add(s.tracedTable(table, hit.Buffered > 0))
		}
	}
	return c.XML(root.Add(tables))
}

func (s *Tracer) tracedTable(table *repo.Object, buffered bool) *web.Element {
	mode := "Not buffered"
	if buffered {
		mode = "Single Entries buffered"
	}
	return s.Reference("trc:table", table).
		Set("name", table.Name, "type", "TRANSP", "description", table.Description, "bufferMode", mode,
			"storageType", "", "adtcore:package", table.Pkg)
}

func percentage(part, total time.Duration, decimals int) string {
	if part == 0 || total == 0 {
		return "0.0"
	}
	return strconv.FormatFloat(100*part.Seconds()/total.Seconds(), 'f', decimals, 64)
}
