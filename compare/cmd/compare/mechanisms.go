package main

import (
	"errors"
	"flag"
	"fmt"

	"ringside/compare"
	"ringside/compare/mechanisms"
	"ringside/compare/nodes"
	"ringside/compare/storage"
)

var storageScripts = flag.Int("storage", 100, "how many generated storage scripts to compare")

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

func compareScripts(cluster *nodes.Cluster, scripts []mechanisms.Script, folder string) (int, error) {
	var recordings []mechanisms.Recording
	for recording, err := range mechanisms.Record(cluster, scripts) {
		if err != nil {
			return 0, err
		}
		recordings = append(recordings, recording)
		fmt.Printf("%d of %d: %s\n", len(recordings), len(scripts), recording.Name)
	}
	report, err := mechanisms.Check(recordings)
	for _, difference := range report.Differences {
		fmt.Println(difference)
	}
	fmt.Printf("%d scripts of %d commands gave %d answers. %d differ as declared, and %d scripts differ otherwise.\n",
		report.Scripts, report.Commands, report.Answers, report.Declared, len(report.Differences))
	if *record {
		err = errors.Join(err, compare.Save(folder+"/testdata/recorded.json.gz", recordings))
	}
	return len(report.Differences), err
}
