#include <optional>
#include <utility>

#include "creatures/creatures.h"

namespace colony {

void Crowd::clear()
{
    members_.clear();
}

void Crowd::add(const Member& member)
{
    members_.insert(member.where, member);
}

std::optional<Crowd::Member> Crowd::nearest(geo::Point where, float reach, std::optional<Tribe> spared) const
{
    std::optional<Member> found;
    float best = reach * reach;
    members_.visit(where, reach, [&](const Member& member) {
        if (member.tribe == spared)
            return;
        const geo::Point apart = member.where - where;
        const float distance = glm::dot(apart, apart);
        if (distance < best) {
            best = distance;
            found = member;
        }
    });
    return found;
}

float Crowd::bitesAround(geo::Point where, float reach) const
{
    float total = 0.0f;
    members_.visit(where, reach, [&](const Member& member) {
        if (geo::within(member.where, where, reach))
            total += infoOf(member.caste).bite;
    });
    return total;
}

} // namespace colony
