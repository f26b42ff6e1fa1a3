#pragma once

// The little of JNI and JVMTI that jvm.cpp needs, so that the judge builds without a JDK. Each interface is a
// table of functions, whose places their specifications fix.

namespace judge::sandbox {

using Ref = void*;  ///< To an object, a class, a method or a field.

enum class Jni {
  FindClass = 6,
  ExceptionClear = 17,
  NewGlobalRef = 21,
  DeleteGlobalRef = 22,
  IsSameObject = 24,
  GetObjectClass = 31,
  GetFieldID = 94,
  SetObjectField = 104,
  SetBooleanField = 105,
  SetIntField = 109,
  GetStaticMethodID = 113,
  CallStaticVoidMethod = 141,
  GetStaticFieldID = 144,
  GetStaticObjectField = 145,
  NewByteArray = 176,
  SetByteArrayRegion = 208,
  RegisterNatives = 215,
  GetJavaVM = 219,
  ExceptionCheck = 228
};

enum class Invocation { AttachCurrentThread = 4, DetachCurrentThread = 5, GetEnv = 6 };

/// One less than the specification's numbers, which count from 1.
enum class Jvmti {
  Deallocate = 46,
  GetClassSignature = 47,
  GetClassLoader = 56,
  GetMethodDeclaringClass = 64,
  GetStackTrace = 103
};

constexpr int kJniVersion = 0x00010008;
constexpr int kJvmtiVersion = 0x30010000;

template <class Function>
struct Interface {
  void** table;

  template <class Result = Ref, class... Arguments>
  Result call(Function function, Arguments... arguments) {
    const auto address = table[static_cast<int>(function)];
    return reinterpret_cast<Result (*)(Interface*, Arguments...)>(address)(this, arguments...);
  }

  template <class... Arguments>
  void callMethod(Function function, Ref owner, Ref method, Arguments... arguments) {
    const auto address = table[static_cast<int>(function)];
    reinterpret_cast<void (*)(Interface*, Ref, Ref, ...)>(address)(this, owner, method, arguments...);
  }
};

using Env = Interface<Jni>;

struct NativeMethod {
  const char* name;
  const char* signature;
  void* function;
};

struct AttachArguments {
  int version;
  const char* name;
  Ref group;
};

struct Frame {
  Ref method;
  long long location;
};

}  // namespace judge::sandbox
