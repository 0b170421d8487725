package gitsync

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"sap-mcp/internal/abapgit"
	"sap-mcp/internal/adt"
	"sap-mcp/internal/filesync"
	"sap-mcp/internal/object"
	"sap-mcp/internal/source"
	"sap-mcp/internal/store"
	"sap-mcp/internal/workspace"
)

// plannedPool is the text pool in an object's files. An import sets its texts and removes none.
type plannedPool struct {
	texts  adt.TextPool
	file   workspace.File
	base   filesync.Base
	action Action
	inSAP  adt.TextPool // the active texts
}

// poolIn stands for the texts in an XML file, which are synced apart from the rest of it.
func poolIn(file workspace.File) workspace.File {
	file.Extra = string(object.Texts)
	return file
}

func poolHash(pool adt.TextPool) string { return source.Hash(poolText(pool)) }

// poolText has a line for each text.
func poolText(pool adt.TextPool) string {
	var lines []string
	for _, text := range adt.TextPool(nil).Changes(pool) {
		lines = append(lines, fmt.Sprintf("%#v", text.Stored()))
	}
	return strings.Join(lines, "\n")
}

func poolOf(rows []abapgit.PoolText) (pool adt.TextPool) {
	for _, row := range rows {
		text := adt.PoolText{
			Kind: adt.TextKind(row.Kind), Key: strings.ToUpper(row.Key), Text: row.Text,
			Length: max(row.Length, utf8.RuneCountInString(row.Text)), FromDictionary: row.IsFromDictionary(),
		}.Stored()
		if !text.IsAbsent() {
			pool = pool.With(text)
		}
	}
	return pool
}

func rowsOf(pool adt.TextPool) (rows []abapgit.PoolText) {
	for _, text := range pool {
		if text.FromDictionary {
			rows = append(rows, abapgit.DictionaryText(text.Key))
		} else if !text.IsAbsent() {
			rows = append(rows, abapgit.PoolText{Kind: string(text.Kind), Key: text.Key, Text: text.Text, Length: text.Length})
		}
	}
	return rows
}

// over is present with the texts of the file.
func (p plannedPool) over(present adt.TextPool) adt.TextPool {
	for _, text := range p.texts {
		if present.Find(text).Stored() != text {
			present = present.With(text)
		}
	}
	return present
}

// planPool decides on the texts of an object, whose metadata is zero if it is new.
func (i *importer) planPool(ctx context.Context, s *Step, metadata adt.Metadata) error {
	pool := plannedPool{texts: poolOf(s.item.Texts), action: Create}
	owner := object.Object{Type: s.Ref.Kind().Type, Name: s.Ref.Name}
	if len(pool.texts) == 0 {
		return nil
	}
	if obstacle, err := i.obstacleToPool(ctx, owner, metadata); obstacle != "" || err != nil {
		s.omit("its text pool, since " + obstacle)
		if i.isForeign(metadata) {
			s.newAttributes = append(s.newAttributes, foreignTexts)
		}
		return err
	}
	var err error
	if pool.file, err = i.Folder.At(s.item.TextsFile.Path); err == nil && metadata.Name != "" {
		pool.action, err = i.comparePool(ctx, s, owner, &pool)
	}
	s.pool = pool
	return err
}

func (i *importer) obstacleToPool(ctx context.Context, owner object.Object, metadata adt.Metadata) (string, error) {
	if owner.Type.PoolParts() == nil {
		return "ADT has none for an include", nil
	}
	if i.isForeign(metadata) {
		return "its original language is " + metadata.MasterLanguage, nil
	}
	if served, err := i.SAP.Serves(ctx, owner.Pool().Type); !served {
		return noTextPools, err
	}
	return "", nil
}

const noTextPools = "this release does not serve text elements"

func (i *importer) comparePool(ctx context.Context, s *Step, owner object.Object, pool *plannedPool) (action Action, err error) {
	if pool.inSAP, err = i.Sources.TextPool(ctx, owner, object.Active); err != nil {
		return "", err
	}
	for _, text := range pool.inSAP {
		if !text.IsAbsent() && pool.texts.Find(text).IsAbsent() {
			s.remarks.add(fmt.Sprint(owner, " ", text.Name()), onlyInSAP)
		}
	}
	if len(pool.inSAP.Changes(pool.over(pool.inSAP))) == 0 {
		return Equal, nil
	}
	pool.base, err = i.Syncer.BaseOf(ctx, poolIn(pool.file), poolText(pool.texts))
	part := object.Part{Object: owner, Include: object.Texts}
	hasTexts := slices.ContainsFunc(pool.inSAP, func(text adt.PoolText) bool { return !text.IsAbsent() })
	switch {
	case err != nil:
		return "", err
	case i.Force || pool.base.InSAP == poolHash(pool.inSAP):
	case pool.base.Unedited:
		s.remarks.add(part, keptInSAP)
		return Keep, nil
	case hasTexts || pool.base.WasInSAP(): // a text that SAP lacks may have been deleted there
		s.refuse(&filesync.ConflictError{Source: part, File: pool.file, Base: pool.base})
	}
	newest, err := i.Sources.TextPool(ctx, owner, object.Inactive)
	drafts := slices.DeleteFunc(pool.inSAP.Changes(newest), func(text adt.PoolText) bool { return text.Stored() == pool.texts.Find(text) })
	if err == nil && len(drafts) > 0 {
		s.refuse(fmt.Errorf("%s has inactive changes to %s, which have to be activated or discarded first", owner, drafts.Names()))
	}
	return Update, err
}

// rewrite sets the texts of the file, unless one of them has changed in SAP since the comparison.
func (p plannedPool) rewrite(present adt.TextPool) (adt.TextPool, error) {
	for _, text := range p.texts {
		if now := present.Find(text).Stored(); now != text && now != p.inSAP.Find(text).Stored() {
			return nil, fmt.Errorf("%s has changed in SAP during the import", text.Name())
		}
	}
	return p.over(present), nil
}

func (i *importer) markPool(ctx context.Context, p plannedPool) error {
	if p.action == Keep {
		return i.Syncer.MarkSynced(ctx, poolIn(p.file), poolText(p.texts), p.base.InSAP, store.SyncMatched)
	}
	return i.Syncer.MarkSynced(ctx, poolIn(p.file), poolText(p.texts), poolHash(p.over(p.inSAP)), p.base.KindOfImport(poolHash(p.inSAP)))
}
