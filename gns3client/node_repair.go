package gns3client

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// Before soundStop, the server's stop of a QEMU node breaks off if the guest has not read all that was typed to it,
// as while it boots. The VM ends but its console port stays taken, and every later stop breaks off in the same place.
// A start then fails on that port, but replaces the broken connection, so that the next stop completes.

const (
	// firstRepairPause lets a new VM read the server's own telnet greeting, which would break the stop again.
	firstRepairPause = 200 * time.Millisecond
	repairRounds     = 4
)

func (s *NodeService) stopCanBreak(ctx context.Context) bool {
	sound, _ := s.c.has(ctx, soundStop)
	return !sound
}

// sendRepairing sends a power action, and takes a QEMU node out of that state.
func (s *NodeService) sendRepairing(ctx context.Context, node Node, action PowerAction, options PowerOptions) error {
	post := func(ctx context.Context, action PowerAction) error { return s.post(ctx, node, action, options) }
	err := post(ctx, action)
	if node.Type != "qemu" || !s.stopCanBreak(ctx) {
		return err
	}
	// A round that was left halfway would leave the VM running.
	graceful, cancel := withGrace(ctx)
	defer cancel()
	for round := 0; round < repairRounds && ctx.Err() == nil && showsBrokenStop(action, err); round++ {
		if action == Stop {
			_ = post(graceful, Start)
		}
		time.Sleep(firstRepairPause << round)
		if err = post(graceful, Stop); action == Start {
			err = post(ctx, Start)
		}
	}
	return err
}

func showsBrokenStop(action PowerAction, err error) bool {
	return action == Stop && hasStatus(err, http.StatusInternalServerError) ||
		action == Start && hasStatus(err, http.StatusConflict) &&
			strings.Contains(err.Error(), "Telnet QEMU console") && strings.Contains(err.Error(), "attempting to bind")
}

// stopAhead comes before a request in which the server would stop these nodes itself. It stops only three at a time,
// and a container can take five seconds; and a QEMU stop that breaks off there leaves a node half deleted or a project
// half closed. That request reports whatever is still wrong.
func (s *NodeService) stopAhead(ctx context.Context, nodes []Node) {
	var running Results[Node]
	for _, node := range nodes {
		if node.running() && !node.AlwaysOn() && node.Type != "vpcs" {
			running = append(running, Result[Node]{Value: node})
		}
	}
	running.each(ctx, running.pending(), maxParallel, func(i int) error { return s.sendRepairing(ctx, running[i].Value, Stop, PowerOptions{}) })
}

// stopProjectAhead is stopAhead for a whole project.
func (s *NodeService) stopProjectAhead(ctx context.Context, projectID string) {
	if nodes, err := s.List(ctx, projectID); err == nil {
		s.stopAhead(ctx, nodes)
	}
}

// remove deletes a node. 2.2 hides a stop that broke off, and then fails the deletion after the node has
// left the project but before the project is saved.
func (s *NodeService) remove(ctx context.Context, node Node) error {
	err := s.c.remove(ctx, node.path())
	if node.Type != "qemu" || !hasStatus(err, http.StatusRequestTimeout) {
		return err
	}
	if _, lookup := s.Get(ctx, node.ProjectID, node.ID); !errors.Is(lookup, ErrNotFound) {
		return err
	}
	if err := s.c.Projects.save(ctx, node.ProjectID); err != nil {
		return fmt.Errorf("%q was deleted, but the project was not saved, so it may be back when that is opened again: %w", node.Name, err)
	}
	return nil
}

// save makes the server write the project's file, which it does only after a change.
func (s *ProjectService) save(ctx context.Context, projectID string) error {
	release, err := s.c.acquire(ctx, "zoom "+projectID, 1)
	if err != nil {
		return err
	}
	defer release()
	project, err := s.Get(ctx, projectID)
	for _, zoom := range []int{project.Zoom + 1, project.Zoom} {
		if err == nil {
			_, err = s.Update(ctx, projectID, ProjectUpdate{Zoom: &zoom})
		}
	}
	return err
}
