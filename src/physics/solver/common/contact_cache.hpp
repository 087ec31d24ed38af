// The manifolds that the bulk solver last solved, with their forces: its warm start for the next step, and what is
// shown of them. The world keeps it, as snapshots and sleeping islands need it, and the exact solver's forces are
// handed to it.
#pragma once

#include "core/large_buffer.hpp"
#include "dynamics/records.hpp"
#include "solver/common/colliders.hpp"
#include "solver/common/solved_contact.hpp"

#include <algorithm>
#include <span>
#include <vector>

namespace carom {

struct CachedPair {
    BodyId a = no_body;
    BodyId b = no_body;
    float strength = 0;           // the largest normal force at any of its points; zero marks an empty place
    std::uint32_t sub_steps = 0;  // that its island took
};

// Contacts that bear weight, as a snapshot or a sleeping island keeps them.
struct StoredContacts {
    std::vector<CachedPair> keys;
    std::vector<SolvedContact> contacts;

    void add(const CachedPair& key, const SolvedContact& contact) {
        keys.push_back(key);
        contacts.push_back(contact);
    }

    std::size_t bytes() const {
        return keys.capacity() * sizeof(CachedPair) + contacts.capacity() * sizeof(SolvedContact);
    }
};

// Appends a record for each point that pushes.
void describe_contact(const CachedPair& key, const SolvedContact& contact, const Vec3& position_of_a,
                      std::vector<ContactRecord>& records);

class ContactCache {
public:
    // The contacts of each body a form a chain. It is short, as a is the smaller body.
    struct Chain {
        std::uint32_t head = end_of_chain;
        std::uint32_t sub_steps = 0;
    };

    // Empties it, and makes `places` places for fill() to use.
    void reset(std::size_t body_count, std::size_t places);

    // Takes in the contact that was written to place(index). Threads may do so at once. Each makes its bodies' chains
    // apart and sets them once, as the ids of two threads' bodies may share a cache line.
    SolvedContact* place(std::size_t index) { return &contacts_[index]; }
    void fill(std::uint32_t index, const CachedPair& key, float firmness, Chain& of_a) {
        keys_[index] = key;
        links_[index] = {key.b, of_a.head};
        // In a pile, a branch on whether it pushes would be guessed wrong time and again.
        const std::uint32_t pushes = key.strength > 0 ? ~0U : 0;
        of_a.head = (index & pushes) | (of_a.head & ~pushes);
        of_a.sub_steps =
            std::max(of_a.sub_steps, std::max(key.sub_steps, static_cast<std::uint32_t>(firmness)) & pushes);
    }
    void set_chain(BodyId a, const Chain& chain) { chains_[a] = chain; }
    void leave_empty(std::uint32_t index) { keys_[index].strength = 0; }

    void add(const CachedPair& key, const SolvedContact& contact);
    void add(const StoredContacts& stored);

    // Takes over the forces of the points of one pair, as the exact solver recorded them.
    void add(std::span<const ContactRecord> points, std::span<const BodyState> states, bool swap_bodies);

    // A contact without force if there is none.
    const SolvedContact* find(BodyId a, BodyId b) const {
        static constexpr SolvedContact none{};
        for (std::uint32_t i = chain_of(a).head; i != end_of_chain; i = links_[i].next) {
            if (links_[i].b == b) return &contacts_[i];
        }
        return &none;
    }

    // How many sub-steps the body's island took, or more while its contacts are still as firm as they were with more.
    // It is zero unless the body is the a of a contact.
    std::uint32_t sub_steps_of(BodyId a) const { return chain_of(a).sub_steps; }

    std::span<const CachedPair> keys() const { return {keys_.data(), size_}; }
    const SolvedContact& contact(std::size_t index) const { return contacts_[index]; }
    StoredContacts stored() const;

    void remove(std::size_t index) {
        keys_[index].strength = 0;
        links_[index].b = no_body;
    }

private:
    static constexpr std::uint32_t end_of_chain = 0xffffffff;

    struct Link {
        BodyId b;
        std::uint32_t next;
    };

    Chain chain_of(BodyId a) const { return a < chains_.size() ? chains_[a] : Chain{end_of_chain, 0}; }
    void make_room(std::size_t places);

    std::size_t size_ = 0;
    std::vector<Chain> chains_;  // by body
    std::vector<Link> links_;
    std::vector<CachedPair> keys_;
    LargeBuffer<SolvedContact> contacts_;
};

}  // namespace carom
