package tools

import (
	"context"
	"fmt"

	"sap-mcp/internal/gate"
)

func lockTools() []tool {
	return []tool{
		adds("LockObject", lockObject, tool{
			Description: "Keep others out of an object across calls. Writing needs no such lock.",
			Details:     "Write tools use the held lock. UnlockObject, an activation, 15 idle minutes and shutdown free it.",
		}),
		adds("UnlockObject", unlockObject, tool{
			Description: "Free a lock from LockObject.",
			Details:     "ADT cannot free the lock of another session; SM12 can.",
		}),
	}
}

func lockObject(ctx context.Context, c *call, in objectArgs) (string, error) {
	ref, err := in.ref(c)
	if err != nil {
		return "", err
	}
	held, outcome, err := c.Changer.Lock(ctx, ref, intent(c, ""))
	noteAll(c, outcome.Notes)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%s is locked until UnlockObject, an activation, %.0f idle minutes or the end of this process.\nlock_handle: "+
		"%s", held.Object, gate.LockIdleLimit.Minutes(), held.Handle), nil
}

type unlockObjectArgs struct {
	objectArgs
	LockHandle string `arg:"lock_handle?" doc:"checked if given"`
}

func unlockObject(ctx context.Context, c *call, in unlockObjectArgs) (string, error) {
	ref, err := in.ref(c)
	if err != nil {
		return "", err
	}
	lock, held, err := c.Changer.HeldLock(ref, in.LockHandle)
	if err != nil {
		return "", err
	}
	if !held {
		return fmt.Sprintf("This server holds no lock on %s, so nothing was sent. Another session's lock can be freed only there or "+
			"in SM12.", ref), nil
	}
	if err := c.Changer.Unlock(ctx, lock.Object); err != nil {
		return "", err
	}
	return lock.Object.String() + " is unlocked.", nil
}
