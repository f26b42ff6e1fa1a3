#pragma once

#include <fstream>

#include "format.hpp"
#include "gridpath.hpp"
#include "reply.hpp"

namespace maze::gridpath {

inline constexpr int kJudgeError = 1;

struct Judgement {
  int exitCode;
  std::string message;
};

/// Why the moves do not lead from the start to the target; empty if they do.
inline std::string faultOfRoute(const Maze& maze, const std::string& moves) {
  const Walk walk = follow(maze, moves);
  if (walk.legalMoves < moves.size()) {
    const char move = moves[walk.legalMoves];
    const Cell next = step(walk.end, move);
    const std::string which = "move " + std::to_string(walk.legalMoves + 1) + " (" + move + ") ";
    return maze.tiles.contains(next) ? which + "hits the wall at " + describe(next)
                                     : which + "leaves the grid from " + describe(walk.end);
  }
  if (moves.size() > kMostMoves) return "the route has more than " + counted(kMostMoves, "move");
  if (walk.end == maze.target) return "";
  if (moves.empty()) return "no moves were printed, but the start is not the target";
  return "the walk ends at " + describe(walk.end) + ", but the target is " + describe(maze.target);
}

/// Accepts every shortest route. Where the answer file is shown to be wrong, the student is not blamed.
inline Judgement check(const Maze& maze, const Reply& answer, const Reply& reply) {
  const std::string answerFault =
      answer.fault.empty() && !answer.noRoute ? faultOfRoute(maze, answer.moves) : answer.fault;
  if (!answerFault.empty()) return {kJudgeError, "the answer file is wrong: " + answerFault};

  const std::string shortest = counted(answer.moves.size(), "move");
  if (!reply.fault.empty()) return {kReject, reply.fault};
  if (reply.noRoute && answer.noRoute) return {kAccept, ""};
  if (reply.noRoute) return {kReject, "printed -1, but there is a route of " + shortest};

  const std::string fault = faultOfRoute(maze, reply.moves);
  if (!fault.empty()) return {kReject, answer.noRoute ? "there is no route, expected -1: " + fault : fault};

  const std::string taken = counted(reply.moves.size(), "move");
  if (answer.noRoute || reply.moves.size() < answer.moves.size()) {
    return {kJudgeError, "the answer file is wrong: the output beats it with a valid route of " + taken};
  }
  if (reply.moves.size() > answer.moves.size()) {
    return {kReject, "the route takes " + taken + ", but a shortest route takes " + shortest};
  }
  return {kAccept, ""};
}

/// The whole checker program, called with INPUT ANSWER FEEDBACK_FOLDER: gives the exit code.
inline int runChecker(const std::vector<std::string>& arguments, std::istream& output, std::ostream& errors) {
  if (arguments.size() < 3) {
    errors << "usage: checker INPUT ANSWER FEEDBACK_FOLDER < OUTPUT\n";
    return kJudgeError;
  }
  std::ifstream input(arguments[0]);
  std::ifstream answer(arguments[1]);
  const Maze maze = read(input);
  if (!input || !answer) {
    errors << "cannot read " << arguments[input ? 1 : 0] << '\n';
    return kJudgeError;
  }
  const Judgement judgement = check(maze, readReply(answer), readReply(output));
  for (const char* file : {"/judgemessage.txt", "/teammessage.txt"}) {
    if (!judgement.message.empty()) std::ofstream(arguments[2] + file) << judgement.message << '\n';
  }
  return judgement.exitCode;
}

}  // namespace maze::gridpath
