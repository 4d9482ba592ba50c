import Proofs.Halving
import Proofs.Vectors
/-! The rank bound: mistakes fall only on examples that are not sums of earlier ones. -/
open List

variable {n : Nat} {xs : List (BitVec n)}

/-- For inductions on the examples: a sum either leaves the first out or takes it. -/
theorem mem_sums_cons {x v} : v ∈ sums (x :: xs) ↔ v ∈ sums xs ∨ x ^^^ v ∈ sums xs := by
  simp only [sums, mem_append, mem_map]
  exact or_congr_right ⟨by rintro ⟨u, mem, rfl⟩; simpa [← BitVec.xor_assoc],
    fun mem => ⟨_, mem, by simp [← BitVec.xor_assoc]⟩⟩

/-- For showing that an independent example moves the sums to a disjoint copy. -/
theorem xor_mem_sums {u v} (hu : u ∈ sums xs) (hv : v ∈ sums xs) : u ^^^ v ∈ sums xs := by
  induction xs generalizing u v with
  | nil => simp_all [sums]
  | cons x xs ih =>
    rw [mem_sums_cons] at *
    rcases hu with hu | hu <;> rcases hv with hv | hv <;> have := ih hu hv
    · exact .inl this
    · exact .inr (by rwa [show x ^^^ (u ^^^ v) = u ^^^ (x ^^^ v) by ac_rfl])
    · exact .inr (by rwa [← BitVec.xor_assoc])
    · exact .inl (by
        simpa [show x ^^^ u ^^^ (x ^^^ v) = x ^^^ x ^^^ (u ^^^ v) by ac_rfl] using this)

/-- Each independent example doubles the number of different sums. -/
theorem exists_distinct_sums (xs : List (BitVec n)) :
    ∃ distinct ⊆ sums xs, distinct.Nodup ∧ distinct.length = 2 ^ rank xs := by
  induction xs with
  | nil => exact ⟨[0], by simp [sums, rank]⟩
  | cons x xs ih =>
    obtain ⟨old, sub, nodup, length⟩ := ih
    by_cases dependent : x ∈ sums xs
    · exact ⟨old, subset_append_of_subset_left _ sub, nodup, by simp [rank, *]⟩
    refine ⟨old ++ old.map (x ^^^ ·), by grind [sums], ?_, by grind [rank]⟩
    refine nodup_append.2 ⟨nodup, nodup.map _ (by simp), fun u hu _ mem equal => dependent ?_⟩
    obtain ⟨v, hv, rfl⟩ := mem_map.1 mem
    simpa [equal, BitVec.xor_assoc] using xor_mem_sums (sub hu) (sub hv)

/-- The n of the rank bound: the different sums fit in the cube. -/
theorem rank_le (xs : List (BitVec n)) : rank xs ≤ n := by
  obtain ⟨distinct, _, nodup, length⟩ := exists_distinct_sums xs
  have := nodup.length_le_of_subset fun g _ => mem_cube g
  rwa [length, length_cube, Nat.pow_le_pow_iff_right Nat.one_lt_two] at this

/-- Why an example that splits the survivors must be independent. -/
theorem agree_on_sums {f g : BitVec n} (agree : ∀ x ∈ xs, dot f x = dot g x) :
    ∀ v ∈ sums xs, dot f v = dot g v := by
  induction xs with
  | nil => simp [sums]
  | cons x xs ih =>
    have linear (f u v : BitVec n) : dot f (u ^^^ v) = (dot f u ^^ dot f v) := by
      simp [dot_comm f, dot_xor]
    grind [sums]

theorem Proof.rank_bound : Statement.rank_bound := by
  intro n tie member V seen agree
  have raises {f g x : BitVec n} {seen} (agree : ∀ x ∈ seen, dot f x = dot g x)
      (differ : dot f x ≠ dot g x) : rank (x :: seen) = rank seen + 1 := by
    simp [rank, show x ∉ sums seen from fun mem => differ (agree_on_sums agree x mem)]
  refine ⟨fun f mem _ xs => ?_, fun x f hf g hg => raises (agree f hf g hg)⟩
  replace agree := agree f mem
  induction xs generalizing V seen with
  | nil => exact Nat.zero_le _
  | cons x xs ih =>
    by_cases unsplit : restrict dot V x (!dot f x) = []
    · exact mistakes_unsplit mem unsplit xs ▸ ih V seen mem agree
    obtain ⟨g, other⟩ := exists_mem_of_ne_nil _ unsplit
    rw [mem_restrict] at other
    have := raises (x := x) (agree g other.1) (by simp [other.2])
    have := ih (restrict dot V x (dot f x)) (x :: seen) (by simp [mem]) (by grind [mem_restrict])
    have := rank_le (x :: seen)
    have := errs_halving dot tie V x (dot f x)
    rw [Learner.mistakes, halving_update]
    omega
