// The native methods of data/warm/Host.java: what a JVM that runs one program after another cannot do in
// Java.

#include <dlfcn.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <string_view>

#include "sandbox/host/jni.hpp"
#include "sandbox/host_calls.hpp"

namespace judge::sandbox {
namespace {

Interface<Invocation>* machine = nullptr;
Interface<Jvmti>* tools = nullptr;
int (*identityHashOf)(Env*, Ref) = nullptr;
std::atomic<Ref> programsLoader = nullptr;
std::atomic<bool> tookIdentityHash = false;

/// Whether such a class of the JDK takes hashes only for its own books, as it loads, links or reflects.
bool keepsOwnBooks(std::string_view type) {
  constexpr std::array<std::string_view, 9> kStarts{"Lsun/",
                                                    "Ljdk/",
                                                    "Ljava/security/",
                                                    "Ljava/lang/Class",
                                                    "Ljava/lang/Module",
                                                    "Ljava/lang/Throwable",
                                                    "Ljava/lang/reflect/",
                                                    "Ljava/lang/invoke/MethodType",
                                                    "Ljava/lang/invoke/MethodHandleNatives"};
  return std::ranges::any_of(kStarts, [&](std::string_view start) { return type.starts_with(start); });
}

bool isCalledByProgram(Env* env, Ref loader) {
  constexpr int kDeepest = 64;
  for (int depth = 1; depth < kDeepest; ++depth) {
    Frame frame{};
    int count = 0;
    tools->call<int>(Jvmti::GetStackTrace, Ref(), depth, 1, &frame, &count);
    if (count == 0) return false;
    Ref type = nullptr;
    Ref ofType = nullptr;
    char* name = nullptr;
    tools->call<int>(Jvmti::GetMethodDeclaringClass, frame.method, &type);
    tools->call<int>(Jvmti::GetClassLoader, type, &ofType);
    if (ofType != nullptr) return env->call<bool>(Jni::IsSameObject, ofType, loader);
    if (tools->call<int>(Jvmti::GetClassSignature, type, &name, Ref()) != 0) return true;
    const bool isJdksOwn = keepsOwnBooks(name);
    tools->call<int>(Jvmti::Deallocate, name);
    if (isJdksOwn) return false;
  }
  return true;
}

int watchedHashCode(Env* env, Ref object) {
  Ref loader = programsLoader;
  if (loader != nullptr && !tookIdentityHash && isCalledByProgram(env, loader)) tookIdentityHash = true;
  return identityHashOf(env, object);
}

int watchedIdentityHashCode(Env* env, Ref /*system*/, Ref object) {
  return watchedHashCode(env, object);
}

bool replaceNative(Env* env, const char* type, NativeMethod method) {
  return env->call<int>(Jni::RegisterNatives, env->call(Jni::FindClass, type), &method, 1) == 0;
}

struct MainCall {
  Ref host;
  Ref group;
  Ref program;
  Ref arguments;
  bool returned = false;
};

bool callStatic(Env* env, Ref type, const char* name, const char* signature, Ref argument) {
  if (Ref method = env->call(Jni::GetStaticMethodID, type, name, signature); method != nullptr)
    env->callMethod(Jni::CallStaticVoidMethod, type, method, argument);
  const bool threw = env->call<bool>(Jni::ExceptionCheck);
  env->call<void>(Jni::ExceptionClear);
  return !threw;
}

/// As the `java` command does, so that no frame of ours is on the program's stack.
void* runMain(void* shared) {
  auto& call = *static_cast<MainCall*>(shared);
  Env* env = nullptr;
  AttachArguments thread{kJniVersion, "main", call.group};
  if (machine->call<int>(Invocation::AttachCurrentThread, &env, &thread) != 0) return nullptr;
  call.returned = callStatic(env, call.host, "enter", "(Ljava/lang/ClassLoader;)V", programsLoader) &&
                  callStatic(env, call.program, "main", "([Ljava/lang/String;)V", call.arguments);
  machine->call<int>(Invocation::DetachCurrentThread);
  return nullptr;
}

}  // namespace

#pragma GCC visibility push(default)
Ref awaitRun(Env* env, Ref host, int exitCode) asm("Java_judgewarm_Host_awaitRun");
void reopen(Env* env, Ref host, Ref descriptor, int number) asm("Java_judgewarm_Host_reopen");
bool watchHashes(Env* env, Ref host) asm("Java_judgewarm_Host_watchHashes");
bool sawHash(Env* env, Ref host) asm("Java_judgewarm_Host_sawHash");
bool hasFinalizable(Env* env, Ref host) asm("Java_judgewarm_Host_hasFinalizable");
void renameLoader(Env* env, Ref host, Ref loader, Ref name) asm("Java_judgewarm_Host_rename");
bool callMain(Env* env, Ref host, Ref group, Ref loader, Ref program,
              Ref arguments) asm("Java_judgewarm_Host_callMain");
#pragma GCC visibility pop

Ref awaitRun(Env* env, Ref /*host*/, int exitCode) {
  static std::array<char, kHostArgumentBytes> buffer;
  const auto size = static_cast<int>(syscall(SYS_ioctl, -1, kAwaitRun, buffer.data(), exitCode));
  if (size < 0) _exit(1);
  Ref bytes = env->call(Jni::NewByteArray, size);
  if (bytes != nullptr) env->call<void>(Jni::SetByteArrayRegion, bytes, 0, size, buffer.data());
  return bytes;
}

void reopen(Env* env, Ref /*host*/, Ref descriptor, int number) {
  Ref type = env->call(Jni::GetObjectClass, descriptor);
  const auto set = [&](const char* name, const char* signature, Jni setter, auto value) {
    Ref field = env->call(Jni::GetFieldID, type, name, signature);
    if (field == nullptr) _exit(1);
    env->call<void>(setter, descriptor, field, value);
  };
  set("fd", "I", Jni::SetIntField, number);
  set("closed", "Z", Jni::SetBooleanField, false);
  set("parent", "Ljava/io/Closeable;", Jni::SetObjectField, Ref());
  set("otherParents", "Ljava/util/List;", Jni::SetObjectField, Ref());
}

bool watchHashes(Env* env, Ref /*host*/) {
  identityHashOf = reinterpret_cast<decltype(identityHashOf)>(dlsym(RTLD_DEFAULT, "JVM_IHashCode"));
  return identityHashOf != nullptr && env->call<int>(Jni::GetJavaVM, &machine) == 0 &&
         machine->call<int>(Invocation::GetEnv, &tools, kJvmtiVersion) == 0 &&
         replaceNative(env, "java/lang/Object",
                       {"hashCode", "()I", reinterpret_cast<void*>(watchedHashCode)}) &&
         replaceNative(
             env, "java/lang/System",
             {"identityHashCode", "(Ljava/lang/Object;)I", reinterpret_cast<void*>(watchedIdentityHashCode)});
}

bool sawHash(Env* /*env*/, Ref /*host*/) {
  return tookIdentityHash;
}

bool hasFinalizable(Env* env, Ref /*host*/) {
  Ref type = env->call(Jni::FindClass, "java/lang/ref/Finalizer");
  Ref first = env->call(Jni::GetStaticFieldID, type, "unfinalized", "Ljava/lang/ref/Finalizer;");
  return first == nullptr || env->call(Jni::GetStaticObjectField, type, first) != nullptr;
}

void renameLoader(Env* env, Ref /*host*/, Ref loader, Ref name) {
  Ref field =
      env->call(Jni::GetFieldID, env->call(Jni::GetObjectClass, loader), "nameAndId", "Ljava/lang/String;");
  if (field != nullptr) env->call<void>(Jni::SetObjectField, loader, field, name);
}

bool callMain(Env* env, Ref host, Ref group, Ref loader, Ref program, Ref arguments) {
  const auto shared = [&](Ref object) { return env->call(Jni::NewGlobalRef, object); };
  MainCall call{shared(host), shared(group), shared(program), shared(arguments)};
  Ref earlier = programsLoader.exchange(shared(loader));
  pthread_attr_t attributes;
  std::size_t stackBytes = 0;
  pthread_getattr_np(pthread_self(), &attributes);
  pthread_attr_getstacksize(&attributes, &stackBytes);
  pthread_attr_destroy(&attributes);
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stackBytes);
  pthread_attr_setguardsize(&attributes, 0);
  if (pthread_t thread{}; pthread_create(&thread, &attributes, runMain, &call) == 0)
    pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  for (Ref object : {call.host, call.group, call.program, call.arguments, earlier})
    env->call<void>(Jni::DeleteGlobalRef, object);
  return call.returned;
}

}  // namespace judge::sandbox
