#pragma once

#include "cluster/fingerprint.hpp"

namespace judge::cluster {

/// What every shard of one class is graded by.
struct ShardSettings {
  Fingerprint fingerprint;
  std::map<std::string, double> timeLimits;  ///< In seconds, for each problem that derives its own.
  std::size_t verdicts = 0;                  ///< Of the whole class.
  bool isPublic = false;                     ///< Whether the verdicts lack the details of secret tests.
};

/// The file shard-I-of-N.json. A shard writes it first, unfinished, and again last.
struct Manifest {
  struct Entry {
    std::string student;
    std::string problem;
    std::string sha256;  ///< Of the verdict's file.
  };

  Shard shard;
  ShardSettings plan;
  bool finished = false;
  std::optional<ClassOutline> outline;  ///< Only the first shard holds it, as it grows with the class.
  std::vector<Entry> entries;
};

fs::path manifestFile(const fs::path& folder, Shard shard);

/// The shard that a manifest of this name is of; none for any other name.
std::optional<Shard> shardOfManifest(const fs::path& file);

void writeManifest(const fs::path& file, const Manifest& manifest);

/// A damaged file, or one over 256 MiB or 16 levels, is an OperatorError.
Manifest readManifest(const fs::path& file);

}  // namespace judge::cluster
