// A program is a set of phrases, and a phrase weighs more the fewer programs have it. A pair's score is the
// share of that weight which both have: once by shape, which no renaming changes, and once by wording, which
// only adds.

#include "similar/scores.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <numeric>
#include <tuple>
#include <utility>

#include "base/error.hpp"
#include "similar/passages.hpp"

namespace judge::similar {
namespace {

/// Weights are whole numbers, so that their sums do not depend on the order of threads.
constexpr double kFullWeight = 1 << 10;
/// Code that nobody else has is the best sign of a student's own work.
constexpr double kWeightOfUnique = 1.5;
/// Added to a program's weight, so that a few shared phrases are not much even where there is little else.
constexpr double kDoubt = 2 * kFullWeight;
/// Near 0, a program that lies within a padded one scores as high as a plain twin.
constexpr double kShareOfLarger = 0.15;
constexpr double kShareOfWording = 0.7;
/// In long phrases, about one for each token. Honest programs with less agree by chance, so they never stand
/// out.
constexpr std::uint32_t kLeastOwnCode = 50;
/// A short program that differs from the class's usual answer in less than this gets no score at all.
constexpr std::uint32_t kLeastUnusualCode = 15;
/// A phrase costs the square of its programs. Past this many, a sample of such phrases stands for them all.
constexpr std::size_t kMostSharers = 256;
constexpr double kNearlyAll = 0.8;
constexpr int kProgramBits = 64 - kPhraseBits;
constexpr int kPartBits = 6;
constexpr std::size_t kMostPrograms = 100'000;
constexpr std::size_t kMostPairs = 3'000'000;

/// By shape and by wording.
using Weights = std::array<std::uint64_t, 2>;

struct Profile {
  Weights weights{};
  std::uint32_t unusualCode = 0;  ///< Its long phrases, without the starter's and those that nearly all have.
  std::uint32_t ownCode = 0;      ///< The same, but a class of a few is no "nearly all".
  /// For each phrase that it shares: its weight, its kind, and then the programs that have it, in order.
  std::vector<const std::uint32_t*> shared;
};

/// Who has which phrase.
class PhraseIndex {
 public:
  PhraseIndex(const std::vector<ComparedProgram>& programs, const SourceFiles& starter, ThreadPool& pool)
      : profiles(programs.size()), phrases_(programs.size()) {
    // What is dead in a starter comes alive in a student's program.
    for (const DeadCode deadCode : {DeadCode::Drop, DeadCode::Keep}) {
      for (const Phrase phrase : phrasesOf(outlineOf(starter, deadCode))) starter_.insert(phrase);
    }
    ignored = starter_;
    pool.forEach(programs.size(),
                 [&](std::size_t i) { phrases_[i] = phrasesOf(outlineOf(programs[i].files)); });
    pool.forEach(lists_.size(), [&](std::size_t part) { addPart(part); });
    phrases_.clear();
    for (const std::vector<std::uint32_t>& list : lists_) {
      for (auto entry = list.begin(), end = entry; entry != list.end(); entry = end + 1) {
        end = std::find(entry + 2, list.end(), kEnd);
        for (auto program = entry + 3; program != end; ++program)
          profiles[*program].shared.push_back(&*entry);
      }
    }
  }

  std::vector<Profile> profiles;
  std::unordered_set<Phrase> ignored;

 private:
  static constexpr std::uint32_t kEnd = ~0U;

  /// Each phrase whose first bits are `part`, with a program that has it in the last bits.
  std::vector<std::uint64_t> usesIn(std::size_t part) const {
    std::vector<std::uint64_t> uses;
    for (std::size_t program = 0; program < phrases_.size(); ++program) {
      const auto startOf = [&](Phrase bits) {
        return std::ranges::lower_bound(phrases_[program], bits << (kPhraseBits - kPartBits));
      };
      for (auto phrase = startOf(part), end = startOf(part + 1); phrase != end; ++phrase)
        uses.push_back(*phrase << kProgramBits | program);
    }
    std::ranges::sort(uses);
    return uses;
  }

  void addPart(std::size_t part) {
    const std::vector<std::uint64_t> uses = usesIn(part);
    const auto all = static_cast<double>(profiles.size());
    std::vector<std::uint32_t>& list = lists_[part];
    const std::lock_guard lock(mutex_);
    for (auto first = uses.begin(), end = first; first != uses.end(); first = end) {
      const Phrase phrase = *first >> kProgramBits;
      end = std::find_if(first, uses.end(), [&](std::uint64_t use) { return use >> kProgramBits != phrase; });
      if (starter_.contains(phrase)) continue;
      const std::size_t count = end - first;
      // The pair itself is no evidence that a phrase is common.
      const bool isMajority = count > 2 + all / 2;
      if (isMajority) ignored.insert(phrase);
      const double rarity = std::log((all + 1) / std::max<double>(1, count - 1)) / std::log(all + 1);
      const double sampling = std::max(1.0, static_cast<double>(count) / kMostSharers);
      const bool counts = !isMajority && (phrase / 4 % 1024) * sampling < 1024;
      const auto weight = static_cast<std::uint32_t>(
          counts ? kFullWeight * rarity * rarity * sampling * (count == 1 ? kWeightOfUnique : 1) : 0);
      const bool isUnusual = kindOf(phrase) == kLongShape && count < kNearlyAll * all;
      const bool isOwn = isUnusual || (kindOf(phrase) == kLongShape && !isMajority);
      const std::uint32_t kind = kindOf(phrase) == kWording ? 1 : 0;
      const bool isListed = weight > 0 && count > 1;
      if (isListed) list.insert(list.end(), {weight, kind});
      for (auto use = first; use != end; ++use) {
        const auto program = static_cast<std::uint32_t>(*use % (1U << kProgramBits));
        profiles[program].weights[kind] += weight;
        profiles[program].unusualCode += isUnusual ? 1 : 0;
        profiles[program].ownCode += isOwn ? 1 : 0;
        if (isListed) list.push_back(program);
      }
      if (isListed) list.push_back(kEnd);
    }
    list.shrink_to_fit();
  }

  std::vector<std::vector<Phrase>> phrases_;
  std::unordered_set<Phrase> starter_;
  std::array<std::vector<std::uint32_t>, 1 << kPartBits> lists_;
  std::mutex mutex_;
};

/// Gives the scores of one program against all that come before it.
class Scorer {
 public:
  explicit Scorer(const std::vector<Profile>& profiles) : profiles_(profiles) {
    for (const Profile& profile : profiles) {
      const auto power = [&](int kind) { return std::pow(profile.weights[kind], kShareOfLarger); };
      powers_.push_back({power(0), power(1)});
    }
  }

  std::vector<double> scoresBefore(std::uint32_t b) const {
    std::vector<std::uint32_t> shared(2 * b);
    for (const std::uint32_t* entry : profiles_[b].shared) {
      const std::uint32_t weight = entry[0];
      std::uint32_t* sums = shared.data() + entry[1] * b;
      for (const std::uint32_t* a = entry + 2; *a < b; ++a) sums[*a] += weight;
    }
    std::vector<double> scores(b);
    for (std::uint32_t a = 0; a < b; ++a) {
      const double unlike =
          (1 - share(shared[a], a, b, 0)) * (1 - kShareOfWording * share(shared[b + a], a, b, 1));
      const bool isShort = std::min(profiles_[a].ownCode, profiles_[b].ownCode) < kLeastOwnCode;
      // This keeps a short pair under one half, and in its order.
      scores[a] = std::floor((1 - unlike) / (isShort ? 2 - unlike : 1) * 1e6) / 1e6;
    }
    return scores;
  }

 private:
  double share(std::uint32_t shared, std::size_t smaller, std::size_t larger, int kind) const {
    if (shared == 0) return 0;
    if (powers_[smaller][kind] > powers_[larger][kind]) std::swap(smaller, larger);
    return shared /
           (profiles_[smaller].weights[kind] * powers_[larger][kind] / powers_[smaller][kind] + kDoubt);
  }

  const std::vector<Profile>& profiles_;
  std::vector<std::array<double, 2>> powers_;
};

/// Joins programs into clusters, and remembers the highest score in each.
class Clusters {
 public:
  explicit Clusters(std::size_t programs) : leaders_(programs), scores_(programs) {
    std::iota(leaders_.begin(), leaders_.end(), 0);
  }

  void join(const AlikePair& pair) {
    const std::size_t a = leaderOf(pair.a);
    const std::size_t b = leaderOf(pair.b);
    leaders_[std::max(a, b)] = std::min(a, b);
    scores_[std::min(a, b)] = std::max({scores_[a], scores_[b], pair.score});
  }

  std::vector<std::vector<std::size_t>> list() {
    std::map<std::pair<double, std::size_t>, std::vector<std::size_t>> ordered;
    for (std::size_t program = 0; program < leaders_.size(); ++program) {
      const std::size_t leader = leaderOf(program);
      if (scores_[leader] > 0) ordered[{-scores_[leader], leader}].push_back(program);
    }
    std::vector<std::vector<std::size_t>> clusters;
    clusters.reserve(ordered.size());
    for (auto& [order, members] : ordered) clusters.push_back(std::move(members));
    return clusters;
  }

 private:
  std::size_t leaderOf(std::size_t program) {
    while (leaders_[program] != program) program = leaders_[program] = leaders_[leaders_[program]];
    return program;
  }

  std::vector<std::size_t> leaders_;
  std::vector<double> scores_;
};

void keepHighest(std::vector<AlikePair>& pairs, std::size_t top) {
  std::ranges::sort(pairs, {}, [](const AlikePair& pair) { return std::tuple(-pair.score, pair.a, pair.b); });
  pairs.resize(std::min(pairs.size(), top));
}

void addPassages(Similarity& similarity, const std::unordered_set<Phrase>& ignored, ThreadPool& pool) {
  std::vector<bool> isInPair(similarity.programs.size());
  for (const AlikePair& pair : similarity.pairs) isInPair[pair.a] = isInPair[pair.b] = true;
  std::vector<std::unique_ptr<Searchable>> programs(isInPair.size());
  pool.forEach(programs.size(), [&](std::size_t i) {
    if (std::as_const(isInPair)[i])
      programs[i] = std::make_unique<Searchable>(similarity.programs[i].files, ignored);
  });
  pool.forEach(similarity.pairs.size(), [&](std::size_t i) {
    AlikePair& pair = similarity.pairs[i];
    pair.passages = programs[pair.a]->passagesWith(*programs[pair.b]);
  });
}

}  // namespace

void compare(Similarity& similarity, const SourceFiles& starter, std::size_t top, ThreadPool& pool) {
  const std::size_t count = similarity.programs.size();
  const std::size_t current = std::ranges::count(similarity.programs, false, &ComparedProgram::isPast);
  if (count > kMostPrograms)
    throw OperatorError("{}: {} programs are over the limit of {}", similarity.problem, count, kMostPrograms);
  const std::size_t possible = current * (current - 1) / 2 + current * (count - current);
  top = top == 0 ? possible : std::min(top, possible);
  if (top > kMostPairs)
    throw OperatorError("{}: {} pairs are over the limit of {}; give a smaller --top", similarity.problem,
                        top, kMostPairs);

  const PhraseIndex index(similarity.programs, starter, pool);
  std::size_t usual = 0;
  for (std::size_t program = 0; program < current; ++program) {
    similarity.tooSmall += index.profiles[program].ownCode < kLeastOwnCode ? 1 : 0;
    usual += index.profiles[program].unusualCode < kLeastUnusualCode ? 1 : 0;
  }
  similarity.isTooSmall = 2 * similarity.tooSmall > current;
  // Where most have the same answer, a small departure from it is no evidence either.
  const auto isCompared = [&](std::size_t program) {
    const Profile& profile = index.profiles[program];
    return profile.ownCode >= kLeastOwnCode ||
           (2 * usual <= current && profile.unusualCode >= kLeastUnusualCode);
  };

  const Scorer scorer(index.profiles);
  Clusters clusters(count);
  std::mutex mutex;
  double least = 0;
  pool.forEach(count, [&](std::size_t b) {
    if (!isCompared(b)) return;
    const std::vector<double> scores = scorer.scoresBefore(b);
    const std::lock_guard lock(mutex);
    for (std::size_t a = 0; a < std::min(b, current); ++a) {
      if (!isCompared(a)) continue;
      const double score = scores[a];
      ++similarity.histogram[std::min<std::size_t>(score * Similarity::kBins, Similarity::kBins - 1)];
      if (score >= Similarity::kCutoff) clusters.join({a, b, score});
      if (score > 0 && score >= least) similarity.pairs.push_back({a, b, score});
    }
    if (similarity.pairs.size() <= 2 * top) return;
    keepHighest(similarity.pairs, top);
    least = similarity.pairs.back().score;
  });
  keepHighest(similarity.pairs, top);
  similarity.clusters = clusters.list();
  addPassages(similarity, index.ignored, pool);
}

}  // namespace judge::similar
