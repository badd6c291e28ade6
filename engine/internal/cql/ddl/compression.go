package ddl

import (
	"math"
	"math/bits"
	"strconv"
	"strings"

	"ringside/engine/internal/base/difference"
	"ringside/engine/internal/base/suggest"
	"ringside/engine/internal/data/schema"
	"ringside/engine/internal/data/spelling"
)

const (
	chunkKey           = "chunk_length_in_kb"
	ratioKey           = "min_compress_ratio"
	compressionExample = "{'class': 'LZ4Compressor'}"
)

var compressors = []string{"LZ4Compressor", "ZstdCompressor", "SnappyCompressor", "DeflateCompressor", "NoopCompressor"}

// compression reads the compression option, and completes it as DESCRIBE prints it.
func (p property) compression() (map[string]string, error) {
	options, err := p.entries(compressionExample)
	if err != nil {
		return nil, err
	}
	enabled, switched := options["enabled"]
	if off := switched && !strings.EqualFold(enabled, "true"); off && len(options) > 1 {
		return nil, misconfigured(p.offset(),
			"If the 'enabled' option is set to false no other options must be specified").
			Hintf("Write {'enabled': false} alone.")
	} else if off || len(options) == 0 {
		return map[string]string{"enabled": "false"}, nil
	}
	delete(options, "enabled")
	known, err := p.compressor(options)
	if err != nil {
		return nil, err
	}
	if _, given := options[chunkKey]; !given {
		options[chunkKey] = "16"
	}
	const chunkHint = "It is the size in KiB of the blocks that are compressed together, such as 4, 16 or 64."
	switch length, err := strconv.ParseInt(options[chunkKey], 10, 22); {
	case err != nil:
		return nil, misconfigured(p.keyOffset(chunkKey), "Invalid value for %s", chunkKey).Hintf(chunkHint)
	case length <= 0:
		return nil, misconfigured(p.keyOffset(chunkKey), "Invalid negative or null %s", chunkKey).Hintf(chunkHint)
	case bits.OnesCount64(uint64(length)) != 1:
		return nil, misconfigured(p.keyOffset(chunkKey), "%s must be a power of 2", chunkKey).Hintf(chunkHint)
	}
	if err := p.normalizeRatio(options); err != nil {
		return nil, err
	}
	if err := p.checkEffort(options, known); err != nil {
		return nil, err
	}
	if unknown := unknownKeys(options, known...); len(unknown) > 0 {
		return nil, misconfigured(p.keyOffset(unknown[0]), "Unknown compression options %s", unknown[0]).
			Hintf("%sThis class takes %s.", suggest.Phrase(unknown[0], known), strings.Join(known[1:], ", "))
	}
	return options, nil
}

// checkEffort checks the options that say how hard one of the classes works.
func (p property) checkEffort(options map[string]string, known []string) error {
	for _, name := range known {
		text, given := options[name]
		level, err := strconv.ParseInt(text, 10, 32)
		switch at := p.keyOffset(name); {
		case !given:
		case name == "lz4_compressor_type" && text != "high" && text != "fast":
			return misconfigured(at, "Invalid compressor type '%s' specified for LZ4 parameter '%s'. "+
				"Valid options are [high, fast].", text, name).Hintf("The default is fast.")
		case name == "lz4_high_compressor_level" && (level < 1 || level > 17):
			return misconfigured(at, "Invalid value [%s] for parameter '%s'. Value must be between 1 and 17.",
				text, name).Hintf("The default is 9.")
		case name == "compression_level" && err != nil:
			return misconfigured(at, "ZstdCompressor.create() threw an error: "+
				`java.lang.NumberFormatException For input string: "%s"`, text).Hintf("Give a whole number, such as 3.")
		case name == "compression_level" && (level < -131072 || level > 22):
			return misconfigured(at, "ZstdCompressor.create() threw an error: "+
				"java.lang.IllegalArgumentException %s=%s is invalid", name, text).
				Hintf("The default is 3, and the highest level is 22.")
		}
	}
	return nil
}

func (p property) normalizeRatio(options map[string]string) error {
	const hint = "A block that shrinks by less than this ratio is stored as it is."
	text, given := options[ratioKey]
	switch ratio, err := spelling.ParseDouble(text); {
	case !given || err == nil && ratio == 0:
		delete(options, ratioKey)
	case ratio < 0:
		return misconfigured(p.keyOffset(ratioKey), "Invalid negative %s", ratioKey).Hintf(hint)
	case ratio >= 1:
		options[ratioKey] = schema.FormatDouble(ratio)
	default:
		refusal := misconfigured(p.keyOffset(ratioKey), "%s can either be 0 or greater than or equal to 1", ratioKey)
		if math.IsNaN(ratio) {
			refusal = refusal.Unlike(difference.StrictOption)
		}
		return refusal.Hintf(hint)
	}
	return nil
}

// compressor gives the class in options its full name, and returns the keys that it understands.
func (p property) compressor(options map[string]string) ([]string, error) {
	class, given := options["class"]
	switch {
	case !given:
		return nil, misconfigured(p.offset(), "Missing sub-option 'class' for the 'compression' option.").
			Hintf("Write %s. Older releases called this key sstable_compression.", compressionExample)
	case class == "":
		return nil, misconfigured(p.keyOffset("class"),
			"The 'class' option must not be empty. To disable compression use 'enabled' : false").
			Hintf("Write %s or {'enabled': false}.", compressionExample)
	}
	options["class"] = qualifyClass(schema.CompressorPackage, class)
	known := []string{"class", chunkKey, ratioKey}
	switch strings.TrimPrefix(options["class"], schema.CompressorPackage) {
	case "LZ4Compressor":
		return append(known, "lz4_compressor_type", "lz4_high_compressor_level"), nil
	case "ZstdCompressor":
		return append(known, "compression_level"), nil
	case "SnappyCompressor", "DeflateCompressor", "NoopCompressor":
		return known, nil
	}
	return nil, misconfigured(p.keyOffset("class"), "Could not create Compression for type %s", options["class"]).
		Hintf("%sThe classes are %s.", suggest.Phrase(class, compressors), strings.Join(compressors, ", "))
}
