/* Preloaded into a program, this reports on stderr the memory that no pointer leads to when the program
   ends. LeakSanitizer does the same, but needs ptrace, which the sandbox refuses.

   A report is one line for each leak: "judge-leak", the bytes lost in all, and the calls that allocated the
   block, innermost first, as addresses in the program's file. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
  kCalls = 12,
  kDeepestTrace = 32,
  kTracedBlocks = 200000, /* Tracing is slow, so later blocks know only the call that made them. */
  kReportedLeaks = 16,
  kRoots = 4096,
  kAlignment = 16,
  kPadding = 16 /* The C library points at the next chunk, which must not look like a pointer into this one. */
};

/* Stands just before the memory that the program gets. */
typedef struct Block {
  _Alignas(kAlignment) struct Block *older, *newer;
  void* allocation;
  size_t size;
  uint32_t calls[kCalls];
  int reached;
} Block;

void* __libc_calloc(size_t, size_t);
void* __libc_memalign(size_t, size_t);
void* __libc_realloc(void*, size_t);
void __libc_free(void*);

static Block ring = {&ring, &ring};
static pthread_mutex_t ringLock = PTHREAD_MUTEX_INITIALIZER;
static size_t blockCount, tracedCount;
static __thread int tracing __attribute__((tls_model("initial-exec")));
static uintptr_t programBase, programBegin, programEnd, loaderBegin, loaderEnd;
static int (*programMain)(int, char**, char**);
static char *mainFrame, *exitFrame;
static int mainReturned;
static pid_t firstProcess;
static int reportFd = -1;

/* Memory that may hold pointers, beyond the blocks, the stack and each library's variables. */
static struct Root {
  const char* begin;
  size_t size;
} roots[kRoots];
static size_t rootCount;

static void addRoot(const void* begin, size_t size) {
  pthread_mutex_lock(&ringLock);
  if (rootCount < kRoots) roots[rootCount++] = (struct Root){begin, size};
  pthread_mutex_unlock(&ringLock);
}

static void trace(Block* block, void* caller) {
  void* frames[kDeepestTrace] = {caller};
  int depth = 1;
  if (firstProcess && !tracing && tracedCount++ < kTracedBlocks) {
    tracing = 1;
    depth = backtrace(frames, kDeepestTrace);
    tracing = 0;
  }
  memset(block->calls, 0, sizeof block->calls);
  for (int at = 0, kept = 0; at < depth && kept < kCalls; ++at) {
    const uintptr_t address = (uintptr_t)frames[at];
    if (address > programBegin && address < programEnd) block->calls[kept++] = address - 1 - programBase;
  }
  /* The loader keeps its memory for threads where no search finds it. */
  block->reached = !firstProcess || tracing || ((uintptr_t)caller >= loaderBegin && (uintptr_t)caller < loaderEnd);
}

static void* enter(void* allocation, size_t offset, size_t size, void* caller) {
  if (!allocation) return NULL;
  Block* block = (Block*)((char*)allocation + offset) - 1;
  block->allocation = allocation;
  block->size = size;
  trace(block, caller);
  pthread_mutex_lock(&ringLock);
  block->older = ring.older;
  block->newer = &ring;
  block->older->newer = ring.older = block;
  ++blockCount;
  pthread_mutex_unlock(&ringLock);
  return block + 1;
}

static Block* leave(void* memory) {
  Block* block = (Block*)memory - 1;
  pthread_mutex_lock(&ringLock);
  block->older->newer = block->newer;
  block->newer->older = block->older;
  --blockCount;
  pthread_mutex_unlock(&ringLock);
  return block;
}

static int isTooLarge(size_t size) {
  if (size > SIZE_MAX / 4) errno = ENOMEM;
  return size > SIZE_MAX / 4;
}

/* Zeroed, so that what an earlier owner left there hides no leak. */
static void* allocate(size_t alignment, size_t size, void* caller) {
  if (isTooLarge(size) || isTooLarge(alignment)) return NULL;
  if (alignment <= kAlignment) {
    return enter(__libc_calloc(1, sizeof(Block) + size + kPadding), sizeof(Block), size, caller);
  }
  const size_t offset = (sizeof(Block) + alignment - 1) / alignment * alignment;
  void* memory = enter(__libc_memalign(alignment, offset + size + kPadding), offset, size, caller);
  return memory ? memset(memory, 0, size) : NULL;
}

#define CALLER __builtin_return_address(0)

void* malloc(size_t size) { return allocate(0, size, CALLER); }
void* memalign(size_t alignment, size_t size) { return allocate(alignment, size, CALLER); }
void* aligned_alloc(size_t alignment, size_t size) { return allocate(alignment, size, CALLER); }
void* valloc(size_t size) { return allocate(getpagesize(), size, CALLER); }
void* pvalloc(size_t size) { return allocate(getpagesize(), size | (getpagesize() - 1), CALLER); }
size_t malloc_usable_size(void* memory) { return memory ? ((Block*)memory - 1)->size : 0; }

void* calloc(size_t count, size_t size) {
  size_t total;
  return allocate(0, __builtin_mul_overflow(count, size, &total) ? SIZE_MAX : total, CALLER);
}

int posix_memalign(void** memory, size_t alignment, size_t size) {
  return (*memory = allocate(alignment, size, CALLER)) ? 0 : ENOMEM;
}

void free(void* memory) {
  if (memory) __libc_free(leave(memory)->allocation);
}

void* realloc(void* memory, size_t size) {
  if (!memory) return allocate(0, size, CALLER);
  if (size == 0) free(memory);
  if (size == 0 || isTooLarge(size)) return NULL;
  const Block old = *leave(memory);
  const size_t offset = (char*)memory - (char*)old.allocation;
  void* moved = __libc_realloc(old.allocation, offset + size + kPadding);
  if (!moved) enter(old.allocation, offset, old.size, CALLER);
  return enter(moved, offset, size, CALLER);
}

void* mmap(void* wanted, size_t size, int protection, int flags, int fd, off_t offset) {
  void* memory = (void*)syscall(SYS_mmap, wanted, size, protection, flags, fd, offset);
  if (memory != MAP_FAILED && (protection & PROT_WRITE) && (flags & MAP_ANONYMOUS)) addRoot(memory, size);
  return memory;
}

int munmap(void* memory, size_t size) {
  pthread_mutex_lock(&ringLock);
  for (size_t at = rootCount; at-- > 0;) {
    if (roots[at].begin < (char*)memory + size && (char*)memory < roots[at].begin + roots[at].size) {
      roots[at] = roots[--rootCount];
    }
  }
  pthread_mutex_unlock(&ringLock);
  return syscall(SYS_munmap, memory, size);
}

/* The C library keeps more than thread-local variables for a thread: the texts of strerror() and strsignal(),
   and the values of pthread_setspecific(). It tells debuggers how large that record is. */
static void addThreadRecord(void) {
  const uint32_t* size = dlsym(RTLD_DEFAULT, "_thread_db_sizeof_pthread");
  if (size) addRoot((void*)pthread_self(), *size);
}

static int noteModule(struct dl_phdr_info* module, size_t size, void* index) {
  const int isProgram = (*(int*)index)++ == 0;
  for (const ElfW(Phdr)* part = module->dlpi_phdr; part < module->dlpi_phdr + module->dlpi_phnum; ++part) {
    /* The first thread's, since another may be the one to end the program. */
    if (part->p_type == PT_TLS && module->dlpi_tls_data) addRoot(module->dlpi_tls_data, part->p_memsz);
    if (part->p_type != PT_LOAD || !(part->p_flags & PF_X)) continue;
    const uintptr_t begin = module->dlpi_addr + part->p_vaddr;
    if (isProgram) {
      programBase = module->dlpi_addr;
      programBegin = begin;
      programEnd = begin + part->p_memsz;
    } else if (module->dlpi_addr == getauxval(AT_BASE)) {
      loaderBegin = begin;
      loaderEnd = begin + part->p_memsz;
    }
  }
  return 0;
}

static int runMain(int count, char** arguments, char** environment) {
  mainFrame = __builtin_frame_address(0);
  const int code = programMain(count, arguments, environment);
  mainReturned = 1;
  return code;
}

int __libc_start_main(int (*main)(int, char**, char**), int count, char** arguments, void* init, void* fini,
                      void* loaderFini, void* stackEnd) {
  __typeof__(__libc_start_main)* start = dlsym(RTLD_NEXT, "__libc_start_main");
  int index = 0;
  dl_iterate_phdr(noteModule, &index);
  void* frame;
  backtrace(&frame, 1); /* The first call loads a library. */
  reportFd = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 20);
  /* The environment follows the arguments. putenv() and setenv() may store a pointer there. */
  char** last = arguments + count + 1;
  while (*last) ++last;
  addRoot(arguments, (char*)last - (char*)arguments);
  addThreadRecord();
  programMain = main;
  firstProcess = getpid();
  return start(runMain, count, arguments, init, fini, loaderFini, stackEnd);
}

/* The variables of functions that call exit() still hold their memory; those of a main that returned do not. */
void exit(int code) {
  __builtin_unwind_init(); /* Puts the registers on the stack. */
  void (*volatile next)(int) = dlsym(RTLD_NEXT, "exit");
  exitFrame = (char*)&next;
  if (gettid() != firstProcess) firstProcess = 0;
  next(code);
  __builtin_unreachable();
}

static Block **byAddress, **unsearched;
static size_t unsearchedCount;

static int compareAddresses(const void* a, const void* b) {
  return (*(char**)a > *(char**)b) - (*(char**)a < *(char**)b);
}

static int compareWithBlock(const void* pointer, const void* entry) {
  const Block* block = *(Block**)entry;
  const char* begin = (const char*)(block + 1);
  return ((const char*)pointer > begin + block->size) - ((const char*)pointer < begin);
}

static void search(const void* begin, size_t size) {
  const uintptr_t first = ((uintptr_t)begin + sizeof(void*) - 1) / sizeof(void*) * sizeof(void*);
  for (void** word = (void**)first; (char*)(word + 1) <= (char*)begin + size; ++word) {
    Block** found = *word ? bsearch(*word, byAddress, blockCount, sizeof(Block*), compareWithBlock) : NULL;
    if (!found || (*found)->reached) continue;
    (*found)->reached = 1;
    unsearched[unsearchedCount++] = *found;
  }
}

static int searchModule(struct dl_phdr_info* module, size_t size, void* unused) {
  for (const ElfW(Phdr)* part = module->dlpi_phdr; part < module->dlpi_phdr + module->dlpi_phnum; ++part) {
    if (part->p_type == PT_TLS && module->dlpi_tls_data) search(module->dlpi_tls_data, part->p_memsz);
    if (part->p_type == PT_LOAD && (part->p_flags & PF_W)) {
      search((void*)(module->dlpi_addr + part->p_vaddr), part->p_memsz);
    }
  }
  return 0;
}

static void markReachable(void) {
  size_t count = 0;
  for (Block* block = ring.newer; block != &ring; block = block->newer) {
    byAddress[count++] = block;
    if (block->reached) unsearched[unsearchedCount++] = block;
  }
  qsort(byAddress, count, sizeof(Block*), compareAddresses);
  dl_iterate_phdr(searchModule, NULL);
  for (size_t at = 0; at < rootCount; ++at) search(roots[at].begin, roots[at].size);
  if (exitFrame && exitFrame < mainFrame) search(exitFrame, mainFrame - exitFrame);
  while (unsearchedCount > 0) {
    const Block* block = unsearched[--unsearchedCount];
    search(block + 1, block->size);
  }
}

/* Runs after the program's own destructors. */
__attribute__((destructor)) static void report(void) {
  /* A thread that still runs may hold any block. */
  const unsigned* threads = dlsym(RTLD_DEFAULT, "__nptl_nthreads");
  if (getpid() != firstProcess || (threads && *threads > 1)) return;
  tracing = 1;
  /* err() and error() end the program without coming through our exit(). */
  __builtin_unwind_init();
  if (!mainReturned && !exitFrame && gettid() == firstProcess) exitFrame = (char*)&threads;
  addThreadRecord();
  byAddress = __libc_calloc(2 * blockCount + 1, sizeof(Block*));
  if (!byAddress) return;
  unsearched = byAddress + blockCount;
  markReachable();

  size_t lostBytes = 0;
  const Block* leaks[kReportedLeaks];
  int leakCount = 0;
  for (const Block* block = ring.newer; block != &ring; block = block->newer) {
    if (block->reached) continue;
    lostBytes += block->size;
    int same = 0;
    while (same < leakCount && memcmp(leaks[same]->calls, block->calls, sizeof block->calls) != 0) ++same;
    if (same == leakCount && leakCount < kReportedLeaks) leaks[leakCount++] = block;
  }
  for (int leak = 0; leak < leakCount; ++leak) {
    dprintf(reportFd, "\njudge-leak %zu", lostBytes);
    for (int at = 0; at < kCalls && leaks[leak]->calls[at]; ++at) dprintf(reportFd, " %x", leaks[leak]->calls[at]);
  }
  if (leakCount > 0) dprintf(reportFd, "\n");
}
