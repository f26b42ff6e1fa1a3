"""Runs a program as Moodle's VPL does: on a terminal, with stderr among its output and with any exit code.

    python3 -IS .vpl/run.py PROGRAM [ARGUMENT...]

It prints the output, and then a line for the checker with the exit code.
"""

import os
import select
import signal
import sys
import termios

MOST_OUTPUT = 256 * 1024
END_OF_INPUT = b"\x04"


class Terminal:
    def __init__(self, command: list[str]) -> None:
        self.outside, self.inside = os.openpty()
        modes = termios.tcgetattr(self.inside)
        modes[3] &= ~termios.ECHO
        termios.tcsetattr(self.inside, termios.TCSANOW, modes)
        self.probe = os.open(os.ttyname(self.inside), os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY)
        os.set_blocking(self.outside, False)
        self.output = b""
        self.ended = False
        self.status = 0
        self.program = os.posix_spawn(
            command[0], command, os.environ, setsigdef=[signal.SIGPIPE, signal.SIGXFSZ],
            file_actions=[(os.POSIX_SPAWN_DUP2, self.inside, stream) for stream in range(3)])

    def listen(self, seconds: float) -> None:
        if not self.ended:
            found, self.status = os.waitpid(self.program, os.WNOHANG)
            self.ended = found != 0
        while select.select([self.outside], [], [], 0 if self.ended else seconds)[0]:
            self.output += os.read(self.outside, 65536)
            seconds = 0
            if len(self.output) > 2 * MOST_OUTPUT:
                sys.exit("The output is over VPL's limit of 256 KiB.")

    def type(self, text: bytes) -> None:
        while text and not self.ended:
            try:
                text = text[os.write(self.outside, text):]
            except BlockingIOError:
                self.listen(0.005)

    def is_waiting(self) -> bool:
        """Whether the program has taken all input and reads again. The kernel lets only one process read."""
        if select.select([self.probe], [], [], 0)[0]:
            return False
        try:
            os.read(self.probe, 0)
        except BlockingIOError:
            return True
        return False

    def await_reading(self) -> None:
        seen = 0
        # A program that polls never blocks in a read, so it gets its input after two seconds.
        for _ in range(1000):
            seen = seen + 1 if self.is_waiting() else 0
            self.listen(0.002)
            if seen == 2 or self.ended:
                break


def is_native(program: str) -> bool:
    with open(program, "rb") as file:
        return file.read(4) == b"\x7fELF"


def main() -> None:
    command = sys.argv[1:]
    lines = sys.stdin.buffer.read().splitlines(keepends=True)
    if not os.access(command[0], os.X_OK):
        os.chmod(command[0], 0o755)
    terminal = Terminal(command)
    terminal.type(b"".join(lines[:-1]))
    # VPL types a line every 5 ms from the start, and also accepts what is printed after the last. Only a program
    # that needs no interpreter has printed anything by then.
    early = b""
    if len(lines) > 1 and is_native(command[0]):
        terminal.await_reading()
        early = b"" if terminal.ended else terminal.output
    terminal.type(b"".join(lines[-1:]))
    while not terminal.ended:
        terminal.type(END_OF_INPUT * 16)
        terminal.listen(0.002)
    terminal.listen(0)
    if max(len(early), len(terminal.output) - len(early)) > MOST_OUTPUT:
        sys.exit("The output is over VPL's limit of 256 KiB.")
    sys.stdout.buffer.write(terminal.output.replace(b"\r", b""))
    code = os.waitstatus_to_exitcode(terminal.status)
    if code < 0:
        sys.exit(f"The program was ended by a signal: {signal.strsignal(-code)}.")
    prompts = len(early.replace(b"\r", b""))
    sys.stdout.buffer.write(b"\n[exit code %d%s]\n" % (code, b", last input at %d" % prompts if prompts else b""))


if __name__ == "__main__":
    main()
