// Debian's libc++ for WebAssembly has no file streams. glslang names them in code that shaderstep never calls.
#include <istream>
#include <ostream>

_LIBCPP_BEGIN_NAMESPACE_STD
template <class Char, class Traits> class basic_ifstream : public basic_istream<Char, Traits> {
  public:
    template <class... Any> basic_ifstream(Any...) : basic_istream<Char, Traits>(nullptr) {}
    template <class... Any> void open(Any...) {}
    bool is_open() const { return false; }
    void close() {}
};

template <class Char, class Traits> class basic_ofstream : public basic_ostream<Char, Traits> {
  public:
    template <class... Any> basic_ofstream(Any...) : basic_ostream<Char, Traits>(nullptr) {}
    template <class... Any> void open(Any...) {}
    bool is_open() const { return false; }
    void close() {}
};
_LIBCPP_END_NAMESPACE_STD
