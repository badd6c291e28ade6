package main

import (
	"errors"
	"flag"
	"fmt"
	"regexp"
	"slices"
	"time"

	"ringside/compare"
	"ringside/compare/mechanisms"
	"ringside/compare/nodes"
	"ringside/compare/storage"
)

var (
	storageScripts = flag.Int("storage", 100, "how many generated storage scripts to compare")
	scriptNames    = flag.String("scripts", "", "run only the storage and mechanism scripts that match this pattern")
)

func compareStorage(cluster *nodes.Cluster) (int, error) {
	fmt.Printf("Seeds from %d.\n", *seed)
	return compareScripts(cluster, storage.Scripts(*seed, *storageScripts), "compare/storage")
}

func compareMechanisms(cluster *nodes.Cluster) (int, error) {
	scripts, impossible, err := mechanisms.Scripts(".")
	if err != nil {
		return 0, err
	}
	for _, reason := range impossible {
		fmt.Println("Not run:", reason)
	}
	return compareScripts(cluster, scripts, "compare/mechanisms")
}

// compareScripts goes on after a script that fails. It saves each recording at once, so a run can be cut short.
func compareScripts(cluster *nodes.Cluster, scripts []mechanisms.Script, folder string) (int, error) {
	path := folder + "/testdata/recorded.json.gz"
	saved, loading := compare.Load[mechanisms.Recording](path)
	names, parsing := regexp.Compile(*scriptNames)
	if err := errors.Join(loading, parsing); err != nil {
		return 0, err
	}
	isUnwanted := func(s mechanisms.Script) bool { return !names.MatchString(s.Name) }
	chosen := slices.DeleteFunc(slices.Clone(scripts), isUnwanted)
	var recordings []mechanisms.Recording
	var failures []error
	start := time.Now()
	for recording, err := range mechanisms.Record(cluster, unrecordedFirst(chosen, saved)) {
		if err != nil {
			fmt.Println("Failed:", err)
			failures = append(failures, fmt.Errorf("%s could not be played", recording.Name))
			continue
		}
		recordings = append(recordings, recording)
		fmt.Printf("%d of %d after %.0f s: %s\n",
			len(recordings), len(chosen), time.Since(start).Seconds(), recording.Name)
		if *record {
			failures = append(failures, compare.Save(path, latest(scripts, slices.Concat(recordings, saved))))
		}
	}
	report, err := mechanisms.Check(recordings)
	for _, difference := range report.Differences {
		fmt.Println(difference)
	}
	fmt.Printf("%d scripts of %d commands gave %d answers. %d differ as declared, and %d scripts differ otherwise.\n",
		report.Scripts, report.Commands, report.Answers, report.Declared, len(report.Differences))
	return len(report.Differences), errors.Join(append(failures, err)...)
}

func unrecordedFirst(scripts []mechanisms.Script, saved []mechanisms.Recording) []mechanisms.Script {
	var unrecorded, recorded []mechanisms.Script
	for _, script := range scripts {
		if slices.ContainsFunc(saved, script.IsRecordedIn) {
			recorded = append(recorded, script)
		} else {
			unrecorded = append(unrecorded, script)
		}
	}
	return append(unrecorded, recorded...)
}

// latest picks each script's recording from a list that has the newest first.
func latest(scripts []mechanisms.Script, recordings []mechanisms.Recording) (picked []mechanisms.Recording) {
	for _, script := range scripts {
		if i := slices.IndexFunc(recordings, script.IsRecordedIn); i >= 0 {
			picked = append(picked, recordings[i])
		}
	}
	return picked
}
