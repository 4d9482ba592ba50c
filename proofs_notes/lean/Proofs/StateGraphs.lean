import Arguments
/-! A closed graph with caps bounds the loss, by induction on the rounds. -/
open List

variable {State X : Type}

/-- The step of every induction on the rounds: the budget allows the first, and then the rest. -/
theorem Budget.Allows.rest {b : Budget} {f : X → Bool} {x y rounds}
    (allows : b.Allows f ((x, y) :: rounds)) : ∃ b' ∈ b.spend (y != f x), b'.Allows f rounds := by
  obtain ⟨wrong, _ | T⟩ := b <;> cases isWrong : y != f x <;>
    simp [Budget.Allows, Budget.spend, isWrong, and_assoc] at allows ⊢ <;> omega

/-- For a position that is listed with its budget unspent. -/
theorem Budget.Allows.tail {b : Budget} {f : X → Bool} {round rounds}
    (allows : b.Allows f (round :: rounds)) : b.Allows f rounds :=
  ⟨Nat.le_trans (sublist_cons_self ..).countP_le allows.1,
    fun T mem => Nat.le_of_succ_le (allows.2 T mem)⟩

theorem Proof.state_graph : Statement.state_graph := by
  refine ⟨fun State X P f listed closed s b cap isListed rounds allows => ?_, ?_⟩
  · induction rounds generalizing s b cap with
    | nil => exact (closed s b cap isListed).1
    | cons round rounds ih =>
      obtain ⟨b', spent, rest⟩ := allows.rest
      obtain ⟨left, le, known⟩ := (closed s b cap isListed).2 _ _ b' spent
      refine Rat.le_trans (Rat.add_le_add_left.2 ?_) le
      obtain capped | next | skipped := known
      · exact capped rounds rest
      · exact ih _ _ _ next rest
      · exact ih _ _ _ skipped allows.tail
  intro State X L f s xs
  induction xs generalizing s with
  | nil => rfl
  | cons x xs ih =>
    rw [map_cons, Player.total, ih, Learner.mistakes, Rat.natCast_add]
    rfl
