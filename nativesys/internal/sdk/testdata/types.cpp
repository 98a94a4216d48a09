// Every kind of field, name and parameter, for reflect_test.go.
#include <molt/molt.hpp>

namespace game {

enum class Mood : int8_t { lost = -1, calm, angry = 127 };
enum Plain { first, second };
enum Sign { minus = -1, plus = 1, many = 40 };
enum class Mask : uint16_t { none, one, all = 0xffff };
enum class Grade : char { comma = ',', a = 'a' };
enum class Switch : bool { off, on };

struct Tag {};
struct Numbers {
    bool b = true;
    char c = 'x';
    signed char i8 = -8;
    short i16 = -16;
    int i32 = -32;
    long long i64 = INT64_MIN;
    unsigned char u8 = 8;
    unsigned short u16 = 16;
    unsigned u32 = 32;
    unsigned long u64 = UINT64_MAX;
    float f = 0.5F;
    double größe = -0.25;
};
struct Enums {
    Mood mood = Mood::lost;
    Plain plain = second;
    Mask mask = Mask::all;
    Grade grade = Grade::a;
    Switch power = Switch::on;
    Sign sign = minus;
};
struct Stats {
    int hp = 3;
    float speed = 1;
};
struct Item {
    molt::String name = "stick";
    molt::List<int16_t> rolls{1, 2};
};
struct Nested {
    Stats stats{7};
    Tag tag;
    std::array<Stats, 2> pair;
    float grid[2][2] = {{1, 2}, {3, 4}};
    molt::Entity target;
    molt::String title = "a \"title\"";
    molt::List<Item> items{Item{}, Item{"rope", {}}};
    molt::List<molt::List<molt::String>> words{{"a", "b"}, {}};
};
struct alignas(256) Aligned {
    char head = 1;
    alignas(64) int body = 2;
};
template <class T, unsigned N> struct Pool {
    T slot{};
};
struct Rules {
    Stats stats;
    molt::List<Stats> levels;
};
struct Hit {
    int damage = 0;
};
struct Fallen {
    int rank = 0;
};
class Grid {
    [[maybe_unused]] long cells_[4] = {};
};

#define EIGHT(p) p##0, p##1, p##2, p##3, p##4, p##5, p##6, p##7
#define SIXTY_FOUR(p) \
    EIGHT(p##0), EIGHT(p##1), EIGHT(p##2), EIGHT(p##3), EIGHT(p##4), EIGHT(p##5), EIGHT(p##6), EIGHT(p##7)
struct Widest {
    int SIXTY_FOUR(a), SIXTY_FOUR(b);
};

void each(Numbers&, const Enums&, Nested*, const Aligned*, molt::With<Tag>, molt::Without<Widest>, molt::Added<Numbers>,
          molt::Removed<Enums>, molt::Changed<Nested>, molt::Entity) {}
void once(const molt::Time&, molt::Res<Rules>, molt::Res<const Rules>, molt::Scratch<Grid>, molt::Exclusive,
          molt::Query<molt::Entity, Numbers, const Enums, const Nested*, molt::With<Tag>, molt::Without<Aligned>>&,
          molt::Commands&&, molt::Emit<Hit>, molt::Events<Hit>, molt::Events<molt::Despawned<Fallen>>, molt::Random&,
          const molt::Input&, molt::Draw) {}

template <class T, Mood M> void generic(T&) noexcept {}

struct Brain {
    static void think() {}
};

} // namespace game

namespace {
struct Hidden {
    int value = 0;
};
void hidden(Hidden&, game::Pool<game::Pool<unsigned long, 1>, 2>&) {}
} // namespace

static bool ready(molt::Res<const game::Rules>, molt::Scratch<const game::Grid>, molt::Time, const molt::Input&) {
    return true;
}
static bool steady() { return true; }

// The C and C++ libraries use these names too.
static void remove(molt::Commands commands) {
    struct Local {
        int value = 0;
    };
    commands.remove<Local>({});
}
void time() {}
void move() {}
void index() {}
void select() {}
void distance() {}

void register_more(molt::Module& m);

MOLT_MODULE(m) {
    using namespace game;
    m.startup<remove>();
    m.pre_update<each, once>().named("both").before("a").before("b").after("c").run_if<ready>().run_if<steady>();
    m.update<time, molt::flush, move>();
    m.post_update<index>().named("renamed");
    m.on_load<select>();
    m.on_unload<distance>();
    m.action<hidden, Brain::think, generic<Numbers, Mood::angry>, generic<Pool<short, 3>, Mood::calm>>();
    register_more(m);

    m.type<Rules>().was("Laws").reset_on_reload().range("levels.speed", 0, 9.5).field_was("stats.speed", "stats.pace");
    m.type<Stats>().field_was("hp", "health").range("hp", 0, 100);
}
