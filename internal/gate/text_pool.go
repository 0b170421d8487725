package gate

import (
	"context"
	"fmt"

	"sap-mcp/internal/abapgit"
	"sap-mcp/internal/adt"
	"sap-mcp/internal/object"
	"sap-mcp/internal/store"
)

// RequireOriginalLanguage refuses to write texts under a logon in another
// language. ADT would store them in place of the original ones.
func (p *Permit) RequireOriginalLanguage() error {
	switch logon := abapgit.Language(p.gate.system.Language).Code(); {
	case p.MasterLanguage == "":
		return fmt.Errorf("SAP does not name the original language of %s, so a save could overwrite the original texts", p.Object)
	case p.MasterLanguage != logon:
		return fmt.Errorf("its original language is %s, and a save under the logon language %s would overwrite the original texts. "+
			"Translate in SE63; to change the original, use a system entry with language %[1]s", p.MasterLanguage, logon)
	default:
		return nil
	}
}

// PoolLock is the use of SAP's lock on the text pool of a permit's object.
type PoolLock struct{ lock *Lock }

// LockPool locks the text pool, which has a lock of its own.
func (p *Permit) LockPool(ctx context.Context) (PoolLock, error) {
	if err := p.RequireOriginalLanguage(); err != nil {
		return PoolLock{}, err
	}
	held, err := p.takeLock(ctx, p.Pool())
	if err != nil {
		return PoolLock{}, err
	}
	lock := &Lock{permit: p, sap: held}
	p.locks = append(p.locks, lock)
	return PoolLock{lock}, nil
}

// PoolVersions is a text pool as it is active, and with its draft if it has one.
type PoolVersions struct{ Active, Newest adt.TextPool }

// Save journals one part as it was read under the lock, and stores that of pool as its draft.
func (l PoolLock) Save(ctx context.Context, part object.Include, before PoolVersions, pool adt.TextPool) error {
	lock, p := l.lock, l.lock.permit
	if err := lock.chooseRequest(ctx); err != nil {
		return err
	}
	active, newest := before.Active.Format(part), before.Newest.Format(part)
	var records []store.Part
	if newest != active {
		records = append(records, store.Part{Object: Key(p.Object), Include: string(part), Before: &newest, WasDraft: true})
	}
	records = append(records, store.Part{Object: Key(p.Object), Include: string(part), Before: &active, After: new(pool.Format(part))})
	return p.journaled(ctx, store.Saved, records, func(ctx context.Context) error {
		what := "the save of " + object.Part{Object: p.Object, Include: part}.String()
		return lock.settle(ctx, what, lock.sap.SavePoolPart(ctx, part, pool, p.Request), func() (bool, error) {
			now, err := p.gate.sap.PoolPart(ctx, p.Object, part, object.Inactive)
			return len(now.Changes(pool.Part(part))) == 0, err
		})
	})
}

// ActivatePool asks SAP to activate the text pool, which it does only together
// with the object. Only the active texts show whether it did.
func (p *Permit) ActivatePool(ctx context.Context) (Activation, error) {
	ctx, owner := context.WithoutCancel(ctx), []Candidate{{Permit: p}}
	unlocked, err := p.gate.unlockAll(ctx, owner)
	if err != nil {
		return Activation{}, err
	}
	awaitContexts(owner) // some systems keep a lock until its context has ended
	reply, err := p.gate.writer.Activate(ctx, []adt.Target{{Object: p.Object}, {Object: p.Pool()}})
	if adt.MayStillHappen(err) {
		err = &UnknownOutcomeError{What: "the activation", Cause: err}
	}
	return Activation{Messages: reply.Messages, Unlocked: unlocked}, p.gate.explainConflict(p.Object, err)
}
