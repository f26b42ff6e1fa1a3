# shellcheck shell=bash
# Makes the classes of whole programs that bench/run times.

students=${STUDENTS:-30}

# make_tests FOLDER COUNT: different open 10 by 10 mazes, so the answer is the distance along the axes.
make_tests() {
  mkdir -p "$1"
  awk -v folder="$1" -v count="$2" 'BEGIN {
    for (test = 0; test < count; test++) {
      start = test % 100
      goal = (start + 1 + int(test / 100)) % 100
      name = sprintf("%s/%04d", folder, test)
      print "10 10" >(name ".in")
      for (cell = 0; cell < 100; cell++) {
        printf "%s%s", (cell == start ? "S" : cell == goal ? "G" : "."), (cell % 10 == 9 ? "\n" : "") >(name ".in")
      }
      rows = int(start / 10) - int(goal / 10)
      columns = start % 10 - goal % 10
      print (rows < 0 ? -rows : rows) + (columns < 0 ? -columns : columns) >(name ".ans")
      close(name ".in")
      close(name ".ans")
    }
  }'
}

# cpp_solver NUMBER: a search whose machine code differs for each number.
cpp_solver() {
  cat <<PROGRAM
using namespace std;
int main() {
  int n, m;
  cin >> n >> m;
  vector<string> grid(n);
  for (auto& row : grid) cin >> row;
  const int far = $((1000000 + $1));
  vector<vector<int>> dist(n, vector<int>(m, far));
  queue<pair<int, int>> open;
  for (int r = 0; r < n; r++)
    for (int c = 0; c < m; c++)
      if (grid[r][c] == 'S') dist[r][c] = 0, open.push({r, c});
  const int dr[] = {1, 0, -1, 0}, dc[] = {0, 1, 0, -1};
  while (!open.empty()) {
    auto [r, c] = open.front();
    open.pop();
    if (grid[r][c] == 'G') cout << dist[r][c] << endl;
    for (int k = 0; k < 4; k++) {
      int y = r + dr[(k + $1) % 4], x = c + dc[(k + $1) % 4];
      if (y < 0 || x < 0 || y >= n || x >= m || grid[y][x] == '#' || dist[y][x] != far) continue;
      dist[y][x] = dist[r][c] + 1;
      open.push({y, x});
    }
  }
}
PROGRAM
}

usual_includes() { printf '#include <%s>\n' iostream queue vector; }

# same_includes NUMBER and varied_includes NUMBER: every other program takes <bits/stdc++.h>.
same_includes() {
  if (($1 % 2)); then echo '#include <bits/stdc++.h>'; else usual_includes; fi
}

# The others shuffle their headers and add up to three. One program in ten starts with a #define.
varied_includes() {
  local headers=(iostream queue vector) extras=(string algorithm cstring cstdio cmath map set utility) count
  (($1 % 10 != $1 / 10 % 2)) || echo '#define LIMIT 105'
  if (($1 % 2)); then
    echo '#include <bits/stdc++.h>'
    return
  fi
  RANDOM=$1
  for ((count = RANDOM % 4; count > 0; count--)); do headers+=("${extras[RANDOM % 8]}"); done
  for header in "${headers[@]}"; do echo "$RANDOM #include <$header>"; done | sort -n | cut -d' ' -f2-
}

# make_cpp_class FOLDER INCLUDES FIRST: the students are numbered from FIRST.
make_cpp_class() {
  for ((student = $3; student < $3 + students; student++)); do
    mkdir -p "$1/variant-$student"
    { "$2" "$student" && cpp_solver "$student"; } >"$1/variant-$student/maze.cpp"
  done
}

# make_c_class FOLDER COUNT: small programs that all differ.
make_c_class() {
  for ((student = 0; student < $2; student++)); do
    mkdir -p "$1/variant-$student"
    cat >"$1/variant-$student/maze.c" <<PROGRAM
#include <stdio.h>
int main(void) {
  int start = 0, goal = 0;
  if (scanf("%*d %*d") != 0) return 1;
  for (int cell = 0, c; (c = getchar()) != EOF && cell < $((1000 + student)); cell += c != '\n') {
    if (c == 'S') start = cell;
    if (c == 'G') goal = cell;
  }
  printf("%d\n", __builtin_abs(start / 10 - goal / 10) + __builtin_abs(start % 10 - goal % 10));
}
PROGRAM
  done
}

# make_split_class FOLDER FIRST: C++ programs of a header and two sources each.
make_split_class() {
  for ((student = $2; student < $2 + students; student++)); do
    local folder=$1/variant-$student/maze
    mkdir -p "$folder"
    printf '%s\n' '#ifndef SEARCH_H' '#define SEARCH_H' "$(same_includes "$student")" '#include <string>' \
      'void search(const std::vector<std::string>& grid, int n, int m);' '#endif' >"$folder/search.h"
    {
      printf '%s\n' '#include "search.h"' 'using namespace std;' 'void search(const vector<string>& grid, int n, int m) {'
      cpp_solver "$student" | tail -n +7
    } >"$folder/search.cpp"
    {
      printf '%s\n' '#include <iostream>' '#include "search.h"'
      cpp_solver "$student" | sed -n 1,6p
      echo '  search(grid, n, m); }'
    } >"$folder/main.cpp"
  done
}

# make_python_class FOLDER FIRST: every other one imports deque, and one in ten calls exit().
make_python_class() {
  for ((student = $2; student < $2 + students; student++)); do
    local import='' queue=list take='pop(0)' end=break
    ((student % 2)) || import='from collections import deque' queue=deque take='popleft()'
    ((student % 10 != 5)) || end='exit()'
    mkdir -p "$1/variant-$student"
    cat >"$1/variant-$student/maze.py" <<PROGRAM
$import
n, m = map(int, input().split())
grid = [input() for _ in range(n)]
far = $((1000000 + student))
dist = [[0 if cell == "S" else far for cell in row] for row in grid]
todo = $queue((r, c) for r in range(n) for c in range(m) if grid[r][c] == "S")
while todo:
    r, c = todo.$take
    if grid[r][c] == "G":
        print(dist[r][c])
        $end
    for y, x in (r + 1, c), (r, c + 1), (r - 1, c), (r, c - 1):
        if 0 <= y < n and 0 <= x < m and grid[y][x] != "#" and dist[y][x] == far:
            dist[y][x] = dist[r][c] + 1
            todo.append((y, x))
PROGRAM
  done
}

# make_java_class FOLDER FIRST: the programs read with Scanner and with BufferedReader in turn.
make_java_class() {
  for ((student = $2; student < $2 + students; student++)); do
    local reader='Scanner in = new Scanner(System.in)' line=nextLine
    ((student % 2)) || reader='BufferedReader in = new BufferedReader(new InputStreamReader(System.in))' line=readLine
    mkdir -p "$1/variant-$student"
    cat >"$1/variant-$student/Maze.java" <<PROGRAM
import java.io.*;
import java.util.*;
public class Maze {
  public static void main(String[] args) throws IOException {
    $reader;
    int n = Integer.parseInt(in.$line().split(" ")[0]), far = $((1000000 + student));
    char[][] grid = new char[n][];
    Deque<int[]> open = new ArrayDeque<>();
    for (int r = 0; r < n; r++) {
      grid[r] = in.$line().toCharArray();
      for (int c = 0; c < grid[r].length; c++) if (grid[r][c] == 'S') open.add(new int[] {r, c, 0});
    }
    while (!open.isEmpty()) {
      int[] at = open.poll();
      int r = at[0], c = at[1];
      if (r < 0 || c < 0 || r >= n || c >= grid[r].length || grid[r][c] == '#' || at[2] > far) continue;
      if (grid[r][c] == 'G') System.out.println(at[2]);
      grid[r][c] = '#';
      for (int k = -3; k <= 3; k += 2) open.add(new int[] {r + k / 3, c + k % 3, at[2] + 1});
    }
  }
}
PROGRAM
  done
}
