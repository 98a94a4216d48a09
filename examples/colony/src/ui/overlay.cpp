#include <array>
#include <iomanip>
#include <sstream>
#include <string>

#include "creatures/creatures.h"
#include "world/scent.h"

namespace colony::ui {

namespace {

using Headcount = std::array<int, kCastes.size()>;

std::string describe(const molt::Name& name, const Nest& nest, const Headcount& heads)
{
    std::ostringstream line;
    line << name.value.c_str() << ':';
    for (std::size_t caste = 0; caste < heads.size(); ++caste)
        line << ' ' << heads[caste] << ' ' << kCastes[caste].name << ',';
    line << ' ' << std::fixed << std::setprecision(0) << nest.gathered << " berries, " << nest.losses << " lost";
    return line.str();
}

bool trailsShown(molt::Res<const Settings> settings)
{
    return settings->showTrails;
}

void drawTrails(molt::Res<const ScentMap> scent, molt::Draw draw)
{
    using Cells = ScentMap::Cells;
    for (const Tribe tribe : {Tribe::red, Tribe::blue}) {
        const auto levels = scent->layerOf(tribe, Trail::toFood);
        for (int row = 0; row < Cells::rows; ++row) {
            for (int column = 0; column < Cells::columns; ++column) {
                const float level = levels[Cells::index(column, row)];
                if (level > 0.1f)
                    draw.rect(geo::raised(Cells::centre(column, row)), {2.0f, 2.0f}, colorOf(tribe, level * 0.25f));
            }
        }
    }
}

void drawMeadow(molt::Query<const molt::Transform, const Rock*, const Bush*, const Beetle*, molt::Without<Ant>> things,
                molt::Draw draw)
{
    for (auto [transform, rock, bush, beetle] : things) {
        if (rock)
            draw.circle(transform.position, rock->radius, {0.36f, 0.35f, 0.34f});
        if (bush)
            draw.circle(transform.position, bush->radius(), {0.25f, 0.6f, 0.22f});
        if (beetle)
            draw.circle(transform.position, beetle->jaws, {0.85f, 0.7f, 0.2f});
    }
}

void drawNests(const Nest& nest, const molt::Name& name, const molt::Transform& transform, molt::Query<const Ant> ants,
               molt::Draw draw)
{
    Headcount heads{};
    for (auto [ant] : ants)
        if (ant.tribe == nest.tribe)
            ++heads[static_cast<std::size_t>(ant.caste)];

    draw.circle(transform.position, nest.radius, colorOf(nest.tribe, 0.6f));
    const float top = 12.0f + 22.0f * static_cast<float>(indexOf(nest.tribe));
    draw.text({12.0f, top}, describe(name, nest, heads).c_str(), colorOf(nest.tribe));
}

} // namespace

void registerOverlay(molt::Module& module)
{
    module.post_update<drawTrails>().run_if<trailsShown>();
    module.post_update<drawMeadow, drawNests>();
}

} // namespace colony::ui
